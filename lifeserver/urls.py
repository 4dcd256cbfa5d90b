from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import TemplateView

import play.urls
from common.api.errors import no_such_route

api = [
    path("", include("patterns.api.urls")),
    path("", include("patterns.collections.api")),
    path("", include("patterns.searches.api")),
    path("", include("lifeserver.accounts.api")),
    path("", include("rooms.api.urls")),
    path("", include(play.urls.api)),
]

urlpatterns = [
    path("api/v1/", include(api)),
    re_path("^api/", no_such_route),
    path("", include("patterns.api.downloads")),
    path("", include("rooms.pages")),
    path("", include(play.urls.pages)),
    path("open", TemplateView.as_view(template_name="open.html")),
    path("", include("patterns.pages.urls")),
    path("", include("patterns.collections.pages")),
    path("", include("patterns.searches.pages")),
    path("", include("lifeserver.accounts.urls")),
    path("", include("lifeserver.pages")),
    path("admin/", admin.site.urls),
]
