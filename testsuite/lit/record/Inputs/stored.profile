{"format": "loopcorr-profile", "version": 1,
 "machine": {"host": "node", "kernel": "6.1.0", "architecture": "x86_64", "cpu": "skylake-avx512",
             "cpu_title": "Invented", "cores": 4, "hertz": 2e9},
 "command": ["./loops"], "started": 86400, "rank": -1, "ranks": 0, "exit_status": 0,
 "wall_seconds": 1, "user_seconds": 0.8, "system_seconds": 0.2,
 "seconds_per_sample": 0.001, "lost_samples": 0, "call_chains": false, "trip_counts": true,
 "modules": [
  {"path": "/elsewhere/loops", "build_id": "00112233445566778899aabbccddeeff00112233",
   "paces": [[65552, 100000000, 0.25]],
   "branches": [[65568, 900, 100, 100]],
   "passages": [
    {"owner": 65536, "kind": "whole", "weight": 3, "seen": 30, "stops": [[65536, 0], [65552, 4]]},
    {"owner": 65536, "kind": "whole", "weight": 1, "seen": 10, "stops": [[65536, 0], [65552, 28]]}]},
  {"path": "[kernel]", "build_id": null}],
 "threads": [
  {"pid": 7, "tid": 7, "rank": -1, "name": "loops", "samples": [[0, 65536, 300], [0, 65552, 400], [1, 0, 200]]},
  {"pid": 7, "tid": 8, "rank": -1, "name": "loops", "samples": [[0, 65568, 100]]}]}
