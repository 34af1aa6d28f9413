#!/usr/bin/env bash
# Writes seeds into the directory $1.
set -euo pipefail
source "$(dirname "$0")/seeds.bash"
test_x86_32_acceptances
test_x86_32_refusals
test_x86_64_acceptances
test_x86_64_refusals
