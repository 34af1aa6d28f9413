"""A stand-in for an LNT server: lnt_server.py [--tls PEM] BEHAVIOUR...

Each request gets the next behaviour. Writes its port to `port`, and a line of JSON for each request to `requests`.
"""
import base64
import http.server
import json
import os
import ssl
import sys
import urllib.parse

behaviours = sys.argv[1:]


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        url = urllib.parse.urlsplit(self.path)
        rest = url.path.endswith("/runs")
        fields = dict(urllib.parse.parse_qsl(url.query if rest else body))
        token = self.headers["AuthToken"]
        password = base64.b64decode(self.headers.get("Authorization", "Basic ").split(" ")[1]).decode()
        with open("requests", "a") as log:
            print(json.dumps({"path": url.path, "token": token, "merge": fields.get("merge"),
                              "report": json.loads(body if rest else fields["input_data"])}), file=log)
        behaviour = behaviours.pop(0)
        if behaviour == "hang":
            self.rfile.read()
        if behaviour in ("hang", "drop"):
            return
        status, reply = {
            "take": (301 if rest else 200, {"test_results": [["]}\"[\\", {"error": "x"}]],
                                            "success": True, "error": None, "result_url": "http://lnt.invalid/7"}),
            "busy": (503, "busy"),
            "gateway": (504, "gateway timeout"),
            "page": (200, "<html>\"success\": true</html>"),
            "unsuccessful": (200, {"tests": [{"success": True}], "success": False}),
            "moved": (307, ""),
            "duplicate": (400, {"success": False, "error": "import failure: Duplicate submission for '41'"}),
            "echo": (401, {"error": f"bad token {token} for {self.path} and {password}\n@@@STEP_FAILURE@@@"}),
        }[behaviour]
        data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Location", "/elsewhere/runs")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
if behaviours[0] == "--tls":
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(behaviours[1])
    server.socket = context.wrap_socket(server.socket, server_side=True)
    del behaviours[:2]
with open("port.new", "w") as file:
    print(server.server_port, file=file)
os.rename("port.new", "port")
server.serve_forever()
