// Stands in for the macOS frameworks, with the signatures of Apple's headers. It reads the desktop from
// $FAKE_MAC/state and $FAKE_MAC/layouts, and appends what is done to it to $FAKE_MAC/events as JSON lines.
// Like the real ones, it crashes on a null, released or wrongly typed object.
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>
using std::string;
using std::to_string;
using Row = std::vector<string>;

struct CGPoint { double x, y; };

struct Object {
  string kind, text;
  double number = 0;
  std::vector<Object *> items;
  std::map<string, Object *> fields;
  std::map<string, string> notes;
  bool released = false;
};
using Ref = Object *;

static long unreleased = 0;
static Ref make(string kind, string text = "", double number = 0) { return new Object{kind, text, number}; }
static Ref owned(Ref object) { return unreleased++, object; }
static Ref as(const char *kind, Ref object) {
  if (!object || object->released || object->kind != kind) abort();
  return object;
}
static Ref arrayOf(std::vector<Ref> items) {
  Ref array = make("array");
  array->items = items;
  return owned(array);
}

static string pathOf(const char *file) { return string(getenv("FAKE_MAC")) + "/" + file; }
static std::vector<Row> read(const char *file, string kind) {
  std::vector<Row> found;
  std::ifstream lines(pathOf(file));
  for (string line, cell; getline(lines, line);) {
    Row row;
    for (std::istringstream cells(line + "\t"); getline(cells, cell, '\t');) row.push_back(cell);
    if (row[0] == kind) found.push_back(row);
  }
  return found;
}
static string setting(string name) { return read("state", name).at(0).at(1); }
enum { ID = 1, PID, LAYER, SHOWN, X, Y, WIDTH, HEIGHT, TITLE, OWNER, PATH, BUNDLE };
static std::vector<Row> windows() { return read("state", "window"); }

static void record(string call, std::map<string, string> notes) {
  using namespace std::chrono;
  notes["ms"] = to_string(duration_cast<milliseconds>(steady_clock::now().time_since_epoch()).count());
  notes["front"] = setting("front");
  notes["unreleased"] = to_string(unreleased);
  string line = "{\"call\":\"" + call + "\"";
  for (auto &[name, value] : notes) line += ",\"" + name + "\":" + value;
  std::ofstream(pathOf("events"), std::ios::app) << line + "}\n";
}
static Ref event(std::map<string, string> notes) {
  Ref made = make("event");
  made->notes = notes;
  return owned(made);
}
static Ref element(string role, int pid) { return make("element", role, pid); }

extern "C" {
Ref kCFBooleanTrue = make("boolean");
Ref kCFBooleanFalse = make("boolean");
Ref kTISPropertyInputSourceID = make("string");
Ref kTISPropertyUnicodeKeyLayoutData = make("string");

void CFRelease(Ref object) {
  if (!object || object->released) abort();
  if (object->kind == "boolean") return;
  object->released = true;
  for (Ref item : object->items) item->released = true;
  unreleased--;
}
Ref CFStringCreateWithCString(Ref, const char *text, uint32_t encoding) { return encoding == 0x08000100 ? make("string", text) : nullptr; }
uint8_t CFStringGetCString(Ref string, char *buffer, long size, uint32_t) {
  return long(as("string", string)->text.size()) < size && strcpy(buffer, string->text.c_str());
}
uint8_t CFNumberGetValue(Ref number, long type, void *value) {
  if (type != 13) abort();
  return *static_cast<double *>(value) = as("number", number)->number, true;
}
long CFArrayGetCount(Ref array) { return as("array", array)->items.size(); }
Ref CFArrayGetValueAtIndex(Ref array, long index) { return as("array", array)->items.at(index); }
Ref CFDictionaryGetValue(Ref dictionary, Ref key) { return as("dictionary", dictionary)->fields[as("string", key)->text]; }
Ref CFDataGetBytePtr(Ref data) { return make("layout", as("data", data)->text); }
Ref CFURLCreateWithFileSystemPath(Ref, Ref path, long, uint8_t) { return owned(make("url", as("string", path)->text)); }
Ref CFBundleCreate(Ref, Ref url) {
  for (Row row : windows())
    if (row[PATH].find(as("url", url)->text + "/Contents/MacOS/") == 0) return owned(make("bundle", row[BUNDLE]));
  return nullptr;
}
Ref CFBundleGetIdentifier(Ref bundle) { return make("string", as("bundle", bundle)->text); }
int proc_pidpath(int pid, void *buffer, uint32_t) {
  for (Row row : windows())
    if (stoi(row[PID]) == pid) return strlen(strcpy(static_cast<char *>(buffer), row[PATH].c_str()));
  return 0;
}

Ref CGWindowListCopyWindowInfo(uint32_t options, uint32_t) {
  std::vector<Ref> list;
  for (Row row : windows()) {
    if ((options & 1) && row[SHOWN] == "0") continue;
    auto number = [&](int column) { return make("number", "", stod(row[column])); };
    Ref bounds = make("dictionary"), entry = make("dictionary");
    bounds->fields = {{"X", number(X)}, {"Y", number(Y)}, {"Width", number(WIDTH)}, {"Height", number(HEIGHT)}};
    entry->fields = {{"kCGWindowNumber", number(ID)}, {"kCGWindowOwnerPID", number(PID)}, {"kCGWindowLayer", number(LAYER)},
                     {"kCGWindowBounds", bounds}, {"kCGWindowOwnerName", make("string", row[OWNER])}};
    if (setting("screenRecording") == "1") entry->fields["kCGWindowName"] = make("string", row[TITLE]);
    if (row[SHOWN] == "1") entry->fields["kCGWindowIsOnscreen"] = kCFBooleanTrue;
    list.push_back(entry);
  }
  return arrayOf(list);
}
int32_t CGGetDisplaysWithPoint(CGPoint point, uint32_t, uint32_t *, uint32_t *count) {
  return *count = point.x >= 0 && point.y >= 0 && point.x < 1728 && point.y < 1117, 0;
}
bool CGPreflightScreenCaptureAccess() { return setting("screenRecording") == "1"; }
uint64_t CGEventSourceFlagsState(int32_t) { return stoull(setting("heldFlags")); }
bool CGEventSourceButtonState(int32_t, uint32_t) { return false; }
int32_t CGWarpMouseCursorPosition(CGPoint point) { return record("warp", {{"x", to_string(point.x)}, {"y", to_string(point.y)}}), 0; }
Ref CGEventCreateMouseEvent(Ref, uint32_t type, CGPoint point, uint32_t button) {
  return event({{"type", to_string(type)}, {"x", to_string(point.x)}, {"y", to_string(point.y)}, {"button", to_string(button)}});
}
Ref CGEventCreateKeyboardEvent(Ref, uint16_t code, bool down) { return event({{"type", down ? "10" : "11"}, {"code", to_string(code)}}); }
Ref CGEventCreateScrollWheelEvent2(Ref, uint32_t units, uint32_t count, int32_t wheel1, int32_t wheel2, int32_t) {
  return event({{"type", "22"}, {"units", to_string(units)}, {"wheel1", to_string(wheel1)}, {"wheel2", to_string(count > 1 ? wheel2 : 0)}});
}
void CGEventSetIntegerValueField(Ref event, uint32_t field, int64_t value) { as("event", event)->notes["field" + to_string(field)] = to_string(value); }
void CGEventSetFlags(Ref event, uint64_t flags) { as("event", event)->notes["flags"] = to_string(flags); }
void CGEventSetType(Ref event, uint32_t type) { as("event", event)->notes["type"] = to_string(type); }
void CGEventSetLocation(Ref event, CGPoint point) {
  as("event", event)->notes["x"] = to_string(point.x);
  event->notes["y"] = to_string(point.y);
}
void CGEventKeyboardSetUnicodeString(Ref event, unsigned long length, const uint16_t *text) {
  string units;
  for (unsigned long i = 0; i < length; i++) units += (i ? "," : "") + to_string(text[i]);
  as("event", event)->notes["utf16"] = "[" + units + "]";
}
void CGEventPost(uint32_t tap, Ref event) {
  as("event", event)->notes["tap"] = to_string(tap);
  if (setting("accessibility") == "1") record("post", event->notes);
}

uint8_t AXIsProcessTrusted() { return setting("accessibility") == "1"; }
Ref AXUIElementCreateApplication(int pid) { return owned(element("AXApplication", pid)); }
Ref AXUIElementCreateSystemWide() { return element("AXSystemWide", 0); }
int32_t AXUIElementSetMessagingTimeout(Ref, float seconds) { return seconds > 0 ? 0 : -25201; }
int32_t AXUIElementGetPid(Ref of, int *pid) { return *pid = as("element", of)->number, 0; }
int32_t AXUIElementCopyAttributeValue(Ref of, Ref attribute, Ref *value) {
  string role = as("element", of)->text, name = as("string", attribute)->text;
  int pid = of->number;
  if (setting("answering") == "0") return -25204;
  std::vector<Ref> children;
  if (role == "AXWindow") children = {element("AXGroup", pid), element("AXButton", pid)};
  if (role == "AXGroup")
    for (Row row : read("state", "control")) children.push_back(element(row[1], pid));

  if (name == "AXFocusedApplication") *value = AXUIElementCreateApplication(stoi(setting("keyboard")));
  else if (name == "AXFrontmost") *value = stoi(setting("front")) == pid ? kCFBooleanTrue : kCFBooleanFalse;
  else if (name == "AXMainWindow") *value = owned(element("AXWindow", pid));
  else if (name == "AXRole") *value = owned(make("string", role));
  else if (name == "AXChildren") *value = arrayOf(children);
  else return -25212;
  return 0;
}
int32_t AXUIElementSetAttributeValue(Ref of, Ref attribute, Ref value) {
  if (value == kCFBooleanTrue) record(as("string", attribute)->text, {{"pid", to_string(int(as("element", of)->number))}});
  return 0;
}
int32_t AXUIElementPerformAction(Ref of, Ref action) { return record(as("string", action)->text, {{"role", '"' + as("element", of)->text + '"'}}), 0; }
int32_t AXUIElementCopyElementAtPosition(Ref, float x, float y, Ref *found) {
  for (Row row : windows()) {
    double dx = x - stod(row[X]), dy = y - stod(row[Y]);
    if (row[SHOWN] == "1" && dx >= 0 && dy >= 0 && dx < stod(row[WIDTH]) && dy < stod(row[HEIGHT]))
      return *found = owned(element("AXGroup", stoi(row[PID]))), 0;
  }
  return -25212;
}

Ref TISCreateInputSourceList(Ref, uint8_t allInstalled) {
  std::vector<Ref> sources = {make("source", "US")};
  if (allInstalled) sources.push_back(make("source", "French"));
  return arrayOf(sources);
}
Ref TISCopyCurrentKeyboardLayoutInputSource() { return owned(make("source", "US")); }
Ref TISGetInputSourceProperty(Ref source, Ref key) {
  string name = as("source", source)->text;
  if (key == kTISPropertyInputSourceID) return make("string", "com.apple.keylayout." + name);
  return key == kTISPropertyUnicodeKeyLayoutData ? make("data", name) : nullptr;
}
int32_t UCKeyTranslate(Ref layout, uint16_t code, uint16_t, uint32_t modifiers, uint32_t, uint32_t, uint32_t *dead,
                       unsigned long, unsigned long *length, uint16_t *text) {
  static std::map<string, Row> keys;
  if (keys.empty())
    for (Row row : read("layouts", "key")) keys[row[1]] = row;
  auto key = keys.find(as("layout", layout)->text + " " + to_string(*dead) + " " + to_string(modifiers) + " " + to_string(code));
  *text = key == keys.end() ? 0 : stoi(key->second[2]);
  *dead = key == keys.end() ? 0 : stoi(key->second[3]);
  *length = *text != 0;
  return 0;
}
}
