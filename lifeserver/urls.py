from django.contrib import admin
from django.urls import include, path

from lifeserver import health

api = [
    path("", include("lifeserver.accounts.api")),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("admin/", admin.site.urls),
    path("healthz", health.alive),
]
