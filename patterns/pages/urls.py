from django.urls import path

from patterns.pages import gallery, pattern

urlpatterns = [
    path("gallery", gallery.everything),
    path("gallery/mine", gallery.mine),
    path("gallery/liked", gallery.liked),
    path("gallery/matches", gallery.matches),
    path("gallery/uses", gallery.uses),
    path("gallery/upload", pattern.upload),
    path("p/<slug:slug>", pattern.pattern),
    path("p/<slug:slug>/uses", gallery.uses),
    path("p/<slug:slug>/embed", pattern.embed, name="embed"),
]
