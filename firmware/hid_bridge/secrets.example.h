// Copy this file to secrets.h, which git ignores, and fill it in.
#pragma once

// A 2.4 GHz network: the board has no 5 GHz radio.
#define WIFI_NAME "CHANGE_ME"
#define WIFI_PASSWORD "CHANGE_ME"

// The computer that runs mirroir, and the port of `--device hid:<port>`.
#define COMPUTER_ADDRESS "CHANGE_ME"
#define COMPUTER_PORT 7300

// The same text as MIRROIR_HID_TOKEN on that computer. Make one with: openssl rand -hex 16
// With "" the board obeys whoever listens at that address, for programs that know no token.
#define TOKEN "CHANGE_ME"
