# shellcheck shell=bash
# Installs what is missing. Sourced by ./play, ./check and tools/lint, from the project's root.

# Installs those of the named Debian packages that are missing. Elsewhere it leaves the system alone.
need_packages() {
  command -v apt-get >/dev/null || return 0
  local missing=() package sudo=
  for package in "$@"; do
    # Ubuntu 24.04 and Debian 13 renamed some libraries.
    case $(dpkg-query -W -f='${Status}' "$package" "${package}t64" 2>/dev/null || true) in
      *'ok installed'*) ;;
      *) missing+=("$package") ;;
    esac
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=sudo
  echo "Installing ${missing[*]}" >&2
  $sudo apt-get update -qq >&2
  for package in "${!missing[@]}"; do
    if [ -n "$(apt-cache search --names-only "^${missing[package]}t64\$")" ]; then missing[package]+=t64; fi
  done
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# A compiler, the sound and gamepad libraries, what a window needs, and a Vulkan driver that works without a GPU.
need_game() {
  [ ! -f "$HOME/.cargo/env" ] || command -v cargo >/dev/null || . "$HOME/.cargo/env"
  if ! command -v cargo >/dev/null; then
    echo "Pitlane needs Rust 1.95 or later: see https://rustup.rs" >&2
    exit 1
  fi
  need_packages g++ libasound2 libudev1 libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libvulkan1 mesa-vulkan-drivers
}

# The Lua language server, which checks types. It goes into .tools unless it is on PATH.
need_type_checker() {
  if command -v lua-language-server >/dev/null || [ -x .tools/bin/lua-language-server ]; then return 0; fi
  if ! command -v micromamba >/dev/null; then
    echo "Put lua-language-server on PATH, or micromamba, which installs it from conda-forge." >&2
    return 1
  fi
  micromamba create -y -q -p "$PWD/.tools" -c conda-forge lua-language-server
}
