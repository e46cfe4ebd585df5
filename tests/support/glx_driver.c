/* Preloaded in place of libGL, this gives Xvfb's Mesa two habits of a real graphics driver.

   Each window waits for vsync until it is told otherwise; the waits are noted, not made.
   And a context has just the OpenGL version that was asked for, as NVIDIA's has. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define REAL(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))
enum { MOST = 256, GLX_BAD_VALUE = 6, ASKED_MAJOR = 0x2091, ASKED_MINOR = 0x2092 };
enum { GL_MAJOR_VERSION = 0x821B, GL_MINOR_VERSION = 0x821C };
typedef unsigned long Window;

Window glXGetCurrentDrawable(void);
void *glXGetCurrentContext(void);
void *glXGetProcAddressARB(const char *name);

/* Read by the tests: each swap since `swap_count` was last zeroed, and whether it waited. */
int swap_count, swap_waited[MOST];
Window swap_window[MOST];

static struct { Window window; int interval; } intervals[MOST];
static struct { void *context; int major, minor; } versions[MOST];
static int interval_count, version_count;

static void set_interval_ext(void *display, Window window, int interval) {
    intervals[interval_count].window = window;
    intervals[interval_count++].interval = interval;
}

static int set_interval_sgi(int interval) {
    if (interval <= 0) return GLX_BAD_VALUE;
    set_interval_ext(NULL, glXGetCurrentDrawable(), interval);
    return 0;
}

void glXSwapBuffers(void *display, Window window) {
    int interval = 1;
    for (int i = 0; i < interval_count; i++)
        if (intervals[i].window == window) interval = intervals[i].interval;
    if (swap_count < MOST) {
        swap_window[swap_count] = window;
        swap_waited[swap_count++] = interval > 0;
    }
    REAL(glXSwapBuffers)(display, window);
}

const char *glXQueryExtensionsString(void *display, int screen) {
    static char text[8192];
    const char *real = REAL(glXQueryExtensionsString)(display, screen);
    snprintf(text, sizeof text, "%s GLX_SGI_swap_control GLX_EXT_swap_control", real);
    return text;
}

static void *create_context(void *display, void *config, void *shared, int direct, int *wanted) {
    typeof(&create_context) create = REAL(glXGetProcAddressARB)("glXCreateContextAttribsARB");
    void *context = create(display, config, shared, direct, wanted);
    for (; *wanted; wanted += 2) {
        if (wanted[0] == ASKED_MAJOR) versions[version_count].major = wanted[1];
        if (wanted[0] == ASKED_MINOR) versions[version_count].minor = wanted[1];
    }
    versions[version_count++].context = context;
    return context;
}

void glGetIntegerv(int name, int *value) {
    REAL(glGetIntegerv)(name, value);
    for (int i = 0; i < version_count; i++) {
        if (versions[i].context != glXGetCurrentContext()) continue;
        if (name == GL_MAJOR_VERSION) *value = versions[i].major;
        if (name == GL_MINOR_VERSION) *value = versions[i].minor;
    }
}

void *glXGetProcAddressARB(const char *name) {
    if (!strcmp(name, "glXSwapIntervalEXT")) return set_interval_ext;
    if (!strcmp(name, "glXSwapIntervalSGI")) return set_interval_sgi;
    if (!strcmp(name, "glXCreateContextAttribsARB")) return create_context;
    return REAL(glXGetProcAddressARB)(name);
}

void *glXGetProcAddress(const char *name) { return glXGetProcAddressARB(name); }
