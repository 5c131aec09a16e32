#include "input.h"

#include <algorithm>
#include <cmath>

#include "descriptor.h"

namespace {

// iOS accelerates the pointer by its speed, so only a constant pace makes distances repeat.
constexpr int UNITS_PER_REPORT = 10;
constexpr uint32_t REPORT_MS = 8;
constexpr int MOST_GLIDE_REPORTS = 400;
constexpr int HOMING_REPORTS = 25;
constexpr uint32_t WAKE_MS = 500;

}  // namespace

bool Input::wake() {
  if (!hardware.usbAwake()) hardware.wakeUsb();
  for (uint32_t waited = 0; waited < WAKE_MS && !hardware.usbAwake(); waited += 10) hardware.pause(10);
  catchUp();
  return hardware.usbAwake() && !releaseOwed;
}

bool Input::home() {
  // Left first: pushing against the top edge elsewhere can open Control Center.
  for (int i = 0; i < 2 * HOMING_REPORTS; i++) {
    if (!(i < HOMING_REPORTS ? sendRelative(-127, 0) : sendRelative(0, -127))) return false;
    hardware.pause(2);
  }
  return true;
}

bool Input::move(int dx, int dy) {
  const double length = std::hypot(dx, dy);
  int sentX = 0, sentY = 0;
  for (int along = UNITS_PER_REPORT; sentX != dx || sentY != dy; along += UNITS_PER_REPORT) {
    const double share = std::min(1.0, along / length);
    const int x = std::lround(dx * share), y = std::lround(dy * share);
    if (!sendRelative(x - sentX, y - sentY)) return false;
    sentX = x;
    sentY = y;
    hardware.pause(REPORT_MS);
  }
  return true;
}

bool Input::moveTo(int x, int y, int step) {
  const int fromX = absoluteX, fromY = absoluteY;
  const int wanted = step > 0 && absolute ? int(std::ceil(std::hypot(x - fromX, y - fromY) / step)) : 1;
  const int reports = std::clamp(wanted, 1, MOST_GLIDE_REPORTS);
  for (int i = 1; i <= reports; i++) {
    absoluteX = fromX + (x - fromX) * i / reports;
    absoluteY = fromY + (y - fromY) * i / reports;
    if (!sendAbsolute()) return false;
    hardware.pause(REPORT_MS);
  }
  return true;
}

bool Input::button(bool down) {
  pressed = down;
  return sendButton();
}

bool Input::scroll(int vertical, int horizontal) { return sendRelative(0, 0, vertical, horizontal); }

bool Input::strike(Chord chord, uint32_t holdMs) {
  // Modifiers go down before their key, as under a person's fingers.
  if (chord.modifiers && !sendKeys({chord.modifiers, 0, 0})) return false;
  if (!(chord.media ? send(MEDIA_REPORT, {chord.media, 0}) : sendKeys(chord))) return false;
  hardware.pause(holdMs);
  if ((chord.media && !send(MEDIA_REPORT, {0, 0})) || !sendKeys({})) return false;
  hardware.pause(REPORT_MS);
  return true;
}

void Input::letGo() {
  pressed = false;
  releaseOwed = true;
  catchUp();
}

void Input::catchUp() {
  if (releaseOwed) releaseOwed = !(sendButton() && sendKeys({}) && send(MEDIA_REPORT, {0, 0}));
}

bool Input::send(uint8_t id, std::initializer_list<uint8_t> bytes) {
  // Sending to a suspended phone can stall.
  return hardware.usbAwake() && hardware.sendReport(id, bytes.begin(), bytes.size());
}

bool Input::sendRelative(int dx, int dy, int wheel, int pan) {
  // A press stays with the mouse that made it, or that mouse would never let go.
  if (!pressed) absolute = false;
  return send(RELATIVE_REPORT, {pressed && !absolute, uint8_t(dx), uint8_t(dy), uint8_t(wheel), uint8_t(pan)});
}

bool Input::sendAbsolute() {
  if (!pressed) absolute = true;
  return send(ABSOLUTE_REPORT, {pressed && absolute, uint8_t(absoluteX), uint8_t(absoluteX >> 8), uint8_t(absoluteY),
                                uint8_t(absoluteY >> 8), 0});
}

bool Input::sendButton() { return absolute ? sendAbsolute() : sendRelative(0, 0); }

bool Input::sendKeys(Chord chord) { return send(KEYBOARD_REPORT, {chord.modifiers, 0, chord.key, 0, 0, 0, 0, 0}); }
