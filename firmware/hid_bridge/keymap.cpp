#include "keymap.h"

#include <algorithm>
#include <cstring>

namespace {

constexpr uint8_t LEFT_SHIFT = 0x02;

// Both rows are in usage order, from 0x04. \1 stands for a key that types nothing printable.
constexpr uint8_t FIRST_USAGE = 0x04;
constexpr char PLAIN[] = "abcdefghijklmnopqrstuvwxyz1234567890\1\1\1\1 -=[]\\\1;'`,./";
constexpr char SHIFTED[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()\1\1\1\1\1_+{}|\1:\"~<>?";

constexpr struct {
  const char* name;
  Chord chord;
} NAMED[] = {
    {"ctrl", {0x01, 0, 0}},  {"shift", {LEFT_SHIFT, 0, 0}}, {"alt", {0x04, 0, 0}},       {"cmd", {0x08, 0, 0}},
    {"enter", {0, 0x28, 0}}, {"esc", {0, 0x29, 0}},         {"backspace", {0, 0x2A, 0}}, {"tab", {0, 0x2B, 0}},
    {"space", {0, 0x2C, 0}}, {"delete", {0, 0x4C, 0}},      {"right", {0, 0x4F, 0}},     {"left", {0, 0x50, 0}},
    {"down", {0, 0x51, 0}},  {"up", {0, 0x52, 0}},          {"volume_up", {0, 0, 0xE9}}, {"volume_down", {0, 0, 0xEA}},
};

std::optional<Chord> chordOfName(const std::string& name) {
  if (name.size() == 1) return chordOfCharacter(name[0]);
  for (const auto& entry : NAMED)
    if (name == entry.name) return entry.chord;
  return std::nullopt;
}

}  // namespace

std::optional<Chord> chordOfCharacter(char character) {
  if (character < ' ' || character > '~') return std::nullopt;
  if (const char* at = std::strchr(PLAIN, character)) return Chord{0, uint8_t(FIRST_USAGE + (at - PLAIN)), 0};
  return Chord{LEFT_SHIFT, uint8_t(FIRST_USAGE + (std::strchr(SHIFTED, character) - SHIFTED)), 0};
}

std::optional<Chord> chordOfNames(const std::string& names) {
  Chord chord;
  for (size_t start = 0; start <= names.size();) {
    const size_t end = std::min(names.find('+', start), names.size());
    const auto part = chordOfName(names.substr(start, end - start));
    if (!part || ((part->key || part->media) && (chord.key || chord.media))) return std::nullopt;
    chord.modifiers |= part->modifiers;
    chord.key |= part->key;
    chord.media |= part->media;
    start = end + 1;
  }
  return chord;
}
