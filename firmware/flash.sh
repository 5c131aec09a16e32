#!/bin/sh
# Builds the sketch and writes it to an ESP32-S3. Usage: flash.sh [serial port]
set -eu

sketch="$(cd "$(dirname "$0")" && pwd)/hid_bridge"
# USBMode=default is TinyUSB. Without a serial port at boot, the sketch starts USB itself and can ask to wake the phone.
board=esp32:esp32:esp32s3:USBMode=default,CDCOnBoot=default

fail() {
  echo "flash.sh: $1" >&2
  exit 1
}

command -v arduino-cli >/dev/null || fail "arduino-cli is not installed. See https://arduino.github.io/arduino-cli/"
arduino-cli core list | grep -Eq '^esp32:esp32 +3\.' ||
  fail "version 3 of the ESP32 core is not installed. Run: arduino-cli core install esp32:esp32@3.3.12"
[ -f "$sketch/secrets.h" ] || fail "copy $sketch/secrets.example.h to secrets.h beside it, and fill it in."
! grep -q '"CHANGE_ME"' "$sketch/secrets.h" || fail "replace each CHANGE_ME in $sketch/secrets.h."

port="${1:-}"
if [ -z "$port" ]; then
  for found in /dev/ttyACM* /dev/cu.usbmodem*; do
    [ -e "$found" ] || continue
    [ -z "$port" ] || fail "both $port and $found are plugged in. Name one: flash.sh $port"
    port="$found"
  done
fi
[ -n "$port" ] || fail "no board was found. Hold its BOOT button while you plug it in."

arduino-cli compile --fqbn "$board" --upload --port "$port" "$sketch"
echo "Done. Plug the board into the iPhone, then run: mirroir doctor --device hid"
