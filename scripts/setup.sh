# Sourced by scripts/run, scripts/test and .ci/run. `prepare EXTRAS` installs whatever is missing, says so on
# stderr, and leaves the environment in $venv.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

say() { echo "playlistgen: $*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

# What is needed, then its package for apt, dnf and pacman. Needs ending in .so.N are libraries.
PLAYING="
libvlc.so.5               libvlc5             vlc-libs            libvlc
vlc-plugins               vlc-plugin-base     vlc-plugins-all     vlc-plugins-all
vlc-cache                 libvlc-bin          vlc-libs            libvlc
libEGL.so.1               libegl1             libglvnd-egl        libglvnd
libGL.so.1                libgl1              libglvnd-glx        libglvnd
libglib-2.0.so.0          libglib2.0-0        glib2               glib2
libdbus-1.so.3            libdbus-1-3         dbus-libs           dbus
libfontconfig.so.1        libfontconfig1      fontconfig          fontconfig
libxkbcommon-x11.so.0     libxkbcommon-x11-0  libxkbcommon-x11    libxkbcommon-x11
libX11-xcb.so.1           libx11-xcb1         libX11-xcb          libx11
libxcb-cursor.so.0        libxcb-cursor0      xcb-util-cursor     xcb-util-cursor
libxcb-icccm.so.4         libxcb-icccm4       xcb-util-wm         xcb-util-wm
libxcb-keysyms.so.1       libxcb-keysyms1     xcb-util-keysyms    xcb-util-keysyms
libxcb-randr.so.0         libxcb-randr0       libxcb              libxcb
libxcb-shape.so.0         libxcb-shape0       libxcb              libxcb
libxcb-sync.so.1          libxcb-sync1        libxcb              libxcb
libxcb-xfixes.so.0        libxcb-xfixes0      libxcb              libxcb
"
TESTING="
pulseaudio                pulseaudio          pulseaudio          pulseaudio
parec                     pulseaudio-utils    pulseaudio-utils    libpulse
dbus-daemon               dbus-daemon         dbus-daemon         dbus
playerctl                 playerctl           playerctl           playerctl
mcopy                     mtools              mtools              mtools
strace                    strace              strace              strace
xdotool                   xdotool             xdotool             xdotool
Xvfb                      xvfb                xorg-x11-server-Xvfb xorg-server-xvfb
"

present() {
  case $1 in
    vlc-plugins) compgen -G '/usr/lib*/vlc/plugins/codec/libavcodec_plugin.so' >/dev/null ||
      compgen -G '/usr/lib/*/vlc/plugins/codec/libavcodec_plugin.so' >/dev/null ;;
    # Without its cache, libVLC opens every plug-in at each launch.
    vlc-cache) [[ $manager != apt-get ]] || compgen -G '/usr/lib/*/vlc/vlc-cache-gen' >/dev/null ;;
    *.so.*) [[ $libraries == *"$1 "* ]] ;;
    *) have "$1" ;;
  esac
}

install_packages() {
  local as_root=()
  if [[ $(id -u) != 0 ]]; then
    have sudo || die "please install these as root, then run this again: $*"
    as_root=(sudo)
  fi
  say "installing system packages: $*"
  case $manager in
    apt-get)
      "${as_root[@]}" apt-get update -qq || say "some package lists could not be updated; trying anyway"
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
      ;;
    dnf) "${as_root[@]}" dnf install -y "$@" ;;
    pacman) "${as_root[@]}" pacman -S --needed --noconfirm "$@" ;;
    *) die "no apt, dnf or pacman here. Please install the equivalents of: $*" ;;
  esac >&2
}

prepare_linux() {
  local libraries missing=() need apt dnf pacman
  libraries=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)
  while read -r need apt dnf pacman; do
    if [[ -n $need ]] && ! present "$need"; then
      case $manager in dnf) missing+=("$dnf") ;; pacman) missing+=("$pacman") ;; *) missing+=("$apt") ;; esac
    fi
  done <<<"$1"
  [[ ${#missing[@]} == 0 ]] || install_packages "${missing[@]}"
}

prepare_macos() {
  [[ -d /Applications/VLC.app || -d $HOME/Applications/VLC.app ]] && return
  have brew || die "please install VLC 3 from videolan.org, then run this again"
  say "installing VLC with Homebrew"
  brew install --cask vlc >&2
}

find_python() {
  local name
  for name in ${PYTHON:-python3 python3.13 python3.12 python3.11}; do
    "$name" -c 'import sys, ensurepip; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))' 2>/dev/null &&
      echo "$name" && return
  done
  return 1
}

prepare_environment() {
  local python stamp=$venv/installed-${1:-app}
  if ! "$venv/bin/python" -c 'import pip' 2>/dev/null; then
    if ! find_python >/dev/null; then
      case $manager in apt-get) install_packages python3 python3-venv ;; dnf) install_packages python3.13 ;; esac
    fi
    python=$(find_python) || die "Python 3.11, 3.12 or 3.13 is needed. Install one, or name it in PYTHON."
    say "creating a Python environment in $venv"
    "$python" -m venv --clear "$venv"
  fi
  # The stamp holds the path too, because an environment stops working when its checkout is moved.
  if [[ $(cat "$stamp" 2>/dev/null) != "$root$(cat "$root/pyproject.toml")" ]]; then
    say "installing Python packages into $venv (a few minutes, the first time)"
    "$venv/bin/python" -m pip install --quiet --editable "$root${1:+[$1]}" >&2
    for stamp in app ${1/,*} $1; do echo "$root$(cat "$root/pyproject.toml")" >"$venv/installed-$stamp"; done
  fi
}

# `prepare_system NEEDS` takes more lines like those of $PLAYING.
prepare_system() {
  for manager in apt-get dnf pacman none; do have $manager && break; done
  if [[ $(uname) == Darwin ]]; then prepare_macos; else prepare_linux "$PLAYING$1"; fi
}

prepare() {
  prepare_system "${1:+$TESTING}"
  prepare_environment "$1"
}
