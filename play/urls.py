from django.urls import URLResolver

api: list[URLResolver] = []
pages: list[URLResolver] = []
