"""Hosted sidecars, and what an operator sees of them."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

from prometheus_client.parser import text_string_to_metric_families

import folkmind
from tests.sidecars import Sidecar

SECRET = "a made-up secret that is long enough"


class Host(Sidecar):
    def __init__(self, data, *options):
        usual = ("--metrics-port=0", "--log-format=json")
        super().__init__(data, *usual, *options, env={"FOLKMIND_SECRET": SECRET})

    def player(self, world, scopes=("read", "write"), subject="", **options):
        token = folkmind.make_token(SECRET, world, scopes=scopes, subject=subject)
        return folkmind.connect(self.url, token, world, **options)

    def health(self):
        return get(self.url + "/health")

    def metric(self, name, **labels):
        families = text_string_to_metric_families(get(self.ready["metrics"])[1])
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def log_lines(self):
        return [json.loads(line) for line in self.log().splitlines()]


def get(url):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=60)
    try:
        connection.request("GET", parts.path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()
