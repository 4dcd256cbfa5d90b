from django.urls import include, path, re_path

from engine.formats import FORMATS
from rooms.api import board, budget, finding, people, rooms

one_room = [
    path("", rooms.RoomView.as_view()),
    path("fork/", rooms.ForkView.as_view()),
    path("commands/", board.CommandView.as_view()),
    path("board/", board.BoardView.as_view()),
    re_path(rf"^board\.(?P<extension>{'|'.join(FORMATS)})$", board.BoardFileView.as_view()),
    path("budget/", budget.BudgetView.as_view()),
    path("find/", finding.FindView.as_view()),
    path("rule/", board.RuleView.as_view()),
    path("history/", board.HistoryView.as_view()),
    path("snapshots/", board.SnapshotListView.as_view()),
    path("snapshots/<int:id>/", board.SnapshotView.as_view()),
    path("members/", people.MemberListView.as_view()),
    path("members/<int:id>/", people.MemberView.as_view()),
    path("drawing/", people.DrawingView.as_view()),
    path("links/", people.LinksView.as_view()),
]

urlpatterns = [
    path("rooms/", rooms.RoomListView.as_view()),
    path("rooms/join/", rooms.JoinView.as_view()),
    path("rooms/<slug:slug>/", include(one_room)),
]
