import json


class Wire:
    """Stands between a page and its socket, so that a test can lose messages or cut the line."""

    def __init__(self, page):
        self.mend()
        self.sent, self.sockets = [], []
        page.route_web_socket("**/ws/rooms/**", self.connect)

    def connect(self, page_side):
        server_side = page_side.connect_to_server()
        self.sockets.append((page_side, server_side))

        def pass_on(message):
            self.sent.append(json.loads(message))
            if not self.loses_sent(message):
                server_side.send(message)

        page_side.on_message(pass_on)
        server_side.on_message(lambda message: self.loses_received(message) or page_side.send(message))

    def mend(self):
        self.loses_sent = self.loses_received = lambda message: False

    def cut(self):
        self.mend()
        self.sockets[-1][0].close(code=3000)
