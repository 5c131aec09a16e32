import koffi from 'koffi';
import { library, type Pointer } from './native.ts';

/** A Core Foundation object, or null. */
export type Ref = Pointer | null;

const HINT = 'mirroir needs macOS 11 or later.';
const framework = (name: string) => library(`/System/Library/Frameworks/${name}.framework/${name}`, HINT);

/**
 * Every macOS call that mirroir makes, as the SDK's headers declare it. Object references are `void *`,
 * `CFIndex` is `long`, and `Boolean` is a byte. The caller releases what a Create or Copy function returns.
 */
export function loadApple() {
  const cf = framework('CoreFoundation');
  const cg = framework('CoreGraphics');
  const ax = framework('ApplicationServices');
  const carbon = framework('Carbon');
  const system = library('/usr/lib/libSystem.B.dylib', HINT);
  koffi.struct('CGPoint', { x: 'double', y: 'double' });
  return {
    release: cf('void CFRelease(void *object)'),
    yes: cf.constant('kCFBooleanTrue'),
    no: cf.constant('kCFBooleanFalse'),
    createString: cf<Ref>('void *CFStringCreateWithCString(void *allocator, const char *text, uint32_t encoding)'),
    readString: cf<number>('uint8_t CFStringGetCString(void *string, void *buffer, long size, uint32_t encoding)'),
    readNumber: cf<number>('uint8_t CFNumberGetValue(void *number, long type, _Out_ double *value)'),
    count: cf<number>('long CFArrayGetCount(void *array)'),
    item: cf<Ref>('void *CFArrayGetValueAtIndex(void *array, long index)'),
    field: cf<Ref>('void *CFDictionaryGetValue(void *dictionary, void *key)'),
    bytes: cf<Ref>('void *CFDataGetBytePtr(void *data)'),
    createUrl: cf<Ref>('void *CFURLCreateWithFileSystemPath(void *allocator, void *path, long style, uint8_t isDirectory)'),
    createBundle: cf<Ref>('void *CFBundleCreate(void *allocator, void *url)'),
    bundleId: cf<Ref>('void *CFBundleGetIdentifier(void *bundle)'),
    pathOfPid: system<number>('int proc_pidpath(int pid, void *buffer, uint32_t size)'),

    copyWindows: cg<Ref>('void *CGWindowListCopyWindowInfo(uint32_t options, uint32_t window)'),
    displaysAt: cg<number>('int32_t CGGetDisplaysWithPoint(CGPoint point, uint32_t most, void *displays, _Out_ uint32_t *count)'),
    mayCapture: cg<boolean>('bool CGPreflightScreenCaptureAccess()'),
    heldFlags: cg<number>('uint64_t CGEventSourceFlagsState(int32_t state)'),
    isButtonHeld: cg<boolean>('bool CGEventSourceButtonState(int32_t state, uint32_t button)'),
    warpCursor: cg('int32_t CGWarpMouseCursorPosition(CGPoint point)'),
    createMouseEvent: cg<Ref>('void *CGEventCreateMouseEvent(void *source, uint32_t type, CGPoint point, uint32_t button)'),
    createKeyEvent: cg<Ref>('void *CGEventCreateKeyboardEvent(void *source, uint16_t code, bool down)'),
    createWheelEvent: cg<Ref>(
      'void *CGEventCreateScrollWheelEvent2(void *source, uint32_t units, uint32_t count, int32_t wheel1, int32_t wheel2, int32_t wheel3)',
    ),
    setField: cg('void CGEventSetIntegerValueField(void *event, uint32_t field, int64_t value)'),
    setFlags: cg('void CGEventSetFlags(void *event, uint64_t flags)'),
    setType: cg('void CGEventSetType(void *event, uint32_t type)'),
    setLocation: cg('void CGEventSetLocation(void *event, CGPoint point)'),
    setText: cg('void CGEventKeyboardSetUnicodeString(void *event, ulong length, const char16_t *text)'),
    post: cg('void CGEventPost(uint32_t tap, void *event)'),

    isTrusted: ax<number>('uint8_t AXIsProcessTrusted()'),
    createApp: ax<Ref>('void *AXUIElementCreateApplication(int pid)'),
    createSystemWide: ax<Ref>('void *AXUIElementCreateSystemWide()'),
    setTimeout: ax('int32_t AXUIElementSetMessagingTimeout(void *element, float seconds)'),
    copyAttribute: ax<number>('int32_t AXUIElementCopyAttributeValue(void *element, void *name, _Out_ void **value)'),
    setAttribute: ax('int32_t AXUIElementSetAttributeValue(void *element, void *name, void *value)'),
    perform: ax('int32_t AXUIElementPerformAction(void *element, void *action)'),
    copyElementAt: ax<number>('int32_t AXUIElementCopyElementAtPosition(void *element, float x, float y, _Out_ void **found)'),
    pidOf: ax<number>('int32_t AXUIElementGetPid(void *element, _Out_ int *pid)'),

    createLayoutList: carbon<Ref>('void *TISCreateInputSourceList(void *properties, uint8_t allInstalled)'),
    copyCurrentLayout: carbon<Ref>('void *TISCopyCurrentKeyboardLayoutInputSource()'),
    layoutProperty: carbon<Ref>('void *TISGetInputSourceProperty(void *source, void *key)'),
    layoutIdKey: carbon.constant('kTISPropertyInputSourceID'),
    layoutDataKey: carbon.constant('kTISPropertyUnicodeKeyLayoutData'),
    translateKey: carbon<number>(
      'int32_t UCKeyTranslate(void *layout, uint16_t code, uint16_t action, uint32_t modifiers, uint32_t keyboard, uint32_t options, _Inout_ uint32_t *deadState, ulong most, _Out_ ulong *length, void *text)',
    ),
  };
}

export type Apple = ReturnType<typeof loadApple>;
