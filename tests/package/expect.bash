# shellcheck shell=bash
# What the checks of the packages share. It leaves them in a scratch folder, $work.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

quietly() { "$@" >log 2>&1 || { cat log && false; }; }

fail() {
  echo "FAILED: $1"
  exit 1
}

expect() { # WHAT EXPECTED COMMAND...
  local output
  output=$("${@:3}")
  [[ $output == *"$2"* ]] || fail "$1 printed '$output', without '$2'"
  echo "ok: $1"
}

expect_refusal() { # WHAT EXPECTED COMMAND...
  ! "${@:3}" >log 2>&1 || fail "$1 succeeded"
  expect "$1" "$2" cat log
}
