"""Blocks and tools"""
