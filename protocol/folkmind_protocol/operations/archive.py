"""Archive"""
