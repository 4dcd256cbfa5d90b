from django.urls import path
from django.views.generic import TemplateView

from patterns import limits
from patterns.pages import gallery, pattern

urlpatterns = [
    path("gallery", gallery.everything),
    path("gallery/mine", gallery.mine),
    path("gallery/liked", gallery.liked),
    path("gallery/matches", gallery.matches),
    path("gallery/uses", gallery.uses),
    path("gallery/upload", TemplateView.as_view(template_name="gallery/upload.html", extra_context={"limits": limits})),
    path("p/<slug:slug>", pattern.pattern),
    path("p/<slug:slug>/uses", gallery.uses),
    path("p/<slug:slug>/embed", pattern.embed, name="embed"),
]
