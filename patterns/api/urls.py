from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from patterns.api import computing, pictures, population, rules
from patterns.api.library import PatternViewSet

router = SimpleRouter()
router.register("patterns", PatternViewSet, basename="api-pattern")

# Swagger UI sets styles on its elements.
docs = csp_update({"style-src": [SELF, UNSAFE_INLINE]})(SpectacularSwaggerSplitView.as_view(url_name="schema"))

urlpatterns = [
    *router.urls,
    path("evolve/", computing.EvolveView.as_view()),
    path("identify/", computing.IdentifyView.as_view()),
    path("population/", population.PopulationView.as_view()),
    path("render/", pictures.RenderView.as_view()),
    path("rules/", rules.RulesView.as_view()),
    path("rules/definitions/", rules.DefinitionsView.as_view()),
    path("jobs/<uuid:id>/", computing.JobView.as_view(), name="job"),
    path("jobs/<uuid:id>/file/", computing.JobFileView.as_view(), name="job-file"),
    path("jobs/<uuid:id>/picture/", computing.JobFileView.as_view()),  # as released programs know it
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", docs, name="api-docs"),
]
