"""`--lan` on made-up interfaces. tests/lifeserver/test_starting.py runs it, on loopback."""

import socket
from types import SimpleNamespace

import psutil
import pytest
from django.core.management import CommandError, call_command

from lifeserver.management.commands.serve import announce, names_of
from lifeserver.serving import network


@pytest.fixture
def interfaces(monkeypatch):
    def have(down=(), **addresses):
        entries = {
            name: [SimpleNamespace(family=socket.AF_INET6 if ":" in address else socket.AF_INET, address=address)]
            for name, address in addresses.items()
        }
        stats = {name: SimpleNamespace(isup=name not in down) for name in addresses}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)

    return have


def test_the_real_network_comes_before_those_of_containers(interfaces):
    interfaces(
        lo="127.0.0.1",
        docker0="172.17.0.1",
        eth0="10.0.0.5",
        eth1="169.254.7.7",
        eth2="fe80::1",
        wlan0="192.168.1.23",
        down=["eth0"],
    )
    assert names_of("0.0.0.0", lan=True) == ["192.168.1.23", "172.17.0.1"]
    assert names_of("0.0.0.0", lan=False) == ["localhost", "192.168.1.23", "172.17.0.1"]
    assert names_of("::1", lan=False) == ["[::1]"]


def test_lan_asks_for_every_interface_and_allows_their_addresses(interfaces, monkeypatch, settings):
    def taken(host, port):
        raise OSError(0, "Taken")

    interfaces(wlan0="192.168.1.23")
    monkeypatch.setattr(network, "listen", taken)
    settings.ALLOWED_HOSTS = []
    with pytest.raises(CommandError, match=r"Cannot listen on 0\.0\.0\.0:8000"):
        call_command("serve", "--lan")
    assert settings.ALLOWED_HOSTS == ["192.168.1.23"]


def test_lan_says_so_when_there_is_no_network(interfaces):
    interfaces(lo="127.0.0.1")
    with pytest.raises(CommandError, match="no network"):
        names_of("0.0.0.0", lan=True)


def test_lan_names_the_other_networks_and_keeps_a_public_address_that_was_given(settings, capsys):
    settings.PUBLIC_URL = "http://life.school.test"
    announce(["192.168.1.23", "10.0.0.5"], 8000, lan=True)
    printed = capsys.readouterr().out
    assert "also 10.0.0.5" in printed
    assert printed.endswith("Lifeserver is at http://life.school.test/\n")
