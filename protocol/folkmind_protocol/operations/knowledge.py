"""Knowledge"""
