#!/usr/bin/env bash
# ClusterFuzzLite runs this at the repository's root. gnaw reads its CXX, CXXFLAGS, LIB_FUZZING_ENGINE and SANITIZER.
set -euo pipefail

bash scripts/gnaw-install.sh "$WORK/bin"
<%- if ne .Module "." %>
cd <% quote .Module %>
<%- end %>
"$WORK/bin/gnaw" build<% if .Auto %> --auto<% end %> --dir "$WORK/gnaw" --out "$OUT"
