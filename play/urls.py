from django.urls import URLResolver, include, path

api: list[URLResolver] = [path("", include("play.matches.api")), path("", include("play.challenges.api"))]
pages: list[URLResolver] = [path("", include("play.challenges.pages"))]
