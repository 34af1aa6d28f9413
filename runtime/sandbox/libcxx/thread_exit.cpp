// The one thread ends with the program, and so do its thread-local objects.
extern "C" int __cxa_atexit(void (*destroy)(void *), void *object, void *library);

extern "C" int __cxa_thread_atexit(void (*destroy)(void *), void *object, void *library) noexcept {
    return __cxa_atexit(destroy, object, library);
}
