"""Soup searches on a server. `services` starts one, `shards` has jobs do it, and `finds` adds up what they found."""
