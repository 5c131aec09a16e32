#include "bridge.h"

#include <mbedtls/md.h>

#include <array>
#include <cstdlib>

namespace {

constexpr size_t LONGEST_LINE = 256;
constexpr long LONGEST_MOVE = 4000;
constexpr uint32_t SILENCE_MS = 5000;
constexpr uint32_t CLICK_MS = 60;
constexpr uint32_t KEY_MS = 30;
constexpr uint32_t TYPED_KEY_MS = 8;
constexpr char OUT_OF_RANGE[] = "err out of range";

std::string hex(uint64_t value, int digits) {
  std::string text;
  while (digits--) text += "0123456789abcdef"[(value >> (4 * digits)) & 15];
  return text;
}

// Empty if the library fails, which no proof equals.
std::string hmac(const std::string& key, const std::string& message) {
  unsigned char digest[32];
  const auto bytes = [](const std::string& text) { return reinterpret_cast<const unsigned char*>(text.data()); };
  const auto* sha256 = mbedtls_md_info_from_type(MBEDTLS_MD_SHA256);
  if (mbedtls_md_hmac(sha256, bytes(key), key.size(), bytes(message), message.size(), digest) != 0) return "";
  std::string text;
  for (const unsigned char byte : digest) text += hex(byte, 2);
  return text;
}

std::string trimmed(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t\r");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") - first + 1);
}

// A number that is missing, or is no number, counts as 0.
std::array<long, 3> numbersOf(const std::string& text) {
  std::array<long, 3> numbers{};
  size_t at = 0;
  for (long& number : numbers) {
    at = text.find_first_not_of(' ', at);
    if (at == std::string::npos) break;
    number = std::strtol(text.c_str() + at, nullptr, 10);
    at = text.find(' ', at);
  }
  return numbers;
}

bool within(long low, long high, long a, long b) { return a >= low && a <= high && b >= low && b <= high; }

}  // namespace

template <typename Action>
std::string Bridge::perform(Action action) {
  if (input.wake() && action()) return "ok";
  input.letGo();
  return "err phone usb asleep (unlock the phone)";
}

std::string Bridge::greet(const char* resetReason) {
  line.clear();
  expectedProof.clear();
  authorised = token.empty();
  lastReplyMs = hardware.uptimeMs();
  return std::string("hello ") + resetReason + " " + std::to_string(lastReplyMs) + "\n";
}

std::string Bridge::receive(char byte) {
  if (byte != '\n') {
    if (line.size() <= LONGEST_LINE) line += byte;
    return "";
  }
  const bool tooLong = line.size() > LONGEST_LINE;
  const std::string command = trimmed(line);
  line.clear();
  if (tooLong) return "err line too long\n";
  if (command.empty()) return "";
  const size_t space = command.find(' ');
  const std::string reply = run(command.substr(0, space), space == std::string::npos ? "" : command.substr(space + 1));
  lastReplyMs = hardware.uptimeMs();
  return reply + "\n";
}

bool Bridge::abandoned() { return (input.buttonDown() || !authorised) && hardware.uptimeMs() - lastReplyMs > SILENCE_MS; }

std::string Bridge::run(const std::string& name, const std::string& rest) {
  if (name == "ping") return "ok";
  if (name == "prove" && !token.empty()) return prove(rest);
  if (name == "auth" && !token.empty()) return authorise(rest);
  if (!authorised) return "err not authorised";

  const auto numbers = numbersOf(rest);
  const long a = numbers[0], b = numbers[1], step = numbers[2];
  if (name == "home") return perform([&] { return input.home(); });
  if (name == "move") return within(-LONGEST_MOVE, LONGEST_MOVE, a, b) ? perform([&] { return input.move(a, b); }) : OUT_OF_RANGE;
  if (name == "abs") {
    const bool fits = within(0, Input::ABSOLUTE_MAX, a, b) && within(0, Input::ABSOLUTE_MAX, step, 0);
    return fits ? perform([&] { return input.moveTo(a, b, step); }) : OUT_OF_RANGE;
  }
  if (name == "scroll") return within(-127, 127, a, b) ? perform([&] { return input.scroll(a, b); }) : OUT_OF_RANGE;
  if (name == "press" || name == "release") return perform([&] { return input.button(name == "press"); });
  if (name == "click")
    return perform([&] {
      if (!input.button(true)) return false;
      hardware.pause(CLICK_MS);
      return input.button(false);
    });
  if (name == "type") return type(rest);
  if (name == "key") {
    const auto chord = chordOfNames(rest);
    return chord ? perform([&] { return input.strike(*chord, KEY_MS); }) : "err unknown key";
  }
  return "err unknown command";
}

std::string Bridge::prove(const std::string& challenge) {
  std::string nonce;
  for (int i = 0; i < 4; i++) nonce += hex(hardware.randomBits(), 8);
  const std::string identity = hex(hardware.serialNumber(), 12) + " " + nonce;
  expectedProof = hmac(token, "computer " + challenge + " " + identity);
  return "ok " + identity + " " + hmac(token, "board " + challenge + " " + identity);
}

std::string Bridge::authorise(const std::string& proof) {
  // Each nonce allows one try, so the time that this comparison takes gives nothing away.
  authorised = !expectedProof.empty() && proof == expectedProof;
  expectedProof.clear();
  return authorised ? "ok" : "err wrong token";
}

std::string Bridge::type(const std::string& text) {
  for (const char character : text)
    if (!chordOfCharacter(character)) return "err not ascii";
  return perform([&] {
    for (const char character : text)
      if (!input.strike(*chordOfCharacter(character), TYPED_KEY_MS)) return false;
    return true;
  });
}
