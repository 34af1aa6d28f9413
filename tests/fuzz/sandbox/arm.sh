#!/usr/bin/env bash
# Writes seeds into the directory $1.
set -euo pipefail
source "$(dirname "$0")/seeds.bash"
test_arm_acceptances
test_arm_refusals
