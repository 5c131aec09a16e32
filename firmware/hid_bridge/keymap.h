#pragma once

#include <cstdint>
#include <optional>
#include <string>

// Keys to hold at once, as HID usages of a US keyboard.
struct Chord {
  uint8_t modifiers = 0;
  uint8_t key = 0;
  uint8_t media = 0;
};

std::optional<Chord> chordOfCharacter(char character);
// Reads names joined by '+', such as "cmd+space".
std::optional<Chord> chordOfNames(const std::string& names);
