"""Feelings"""
