"""The rules of relationships, feelings and rumours."""
