/* The native half of a stand-in for SteamVR, which Valve's own loader opens. See steamvr.py. */
#include <stdbool.h>

typedef struct { float m[3][4]; } Matrix;

void *(*find_interface)(const char *name);
bool has_headset = true;
int cleanups;
Matrix eye_to_head[2];

/* ctypes callbacks cannot return a structure. */
Matrix get_eye_to_head(int eye) { return eye_to_head[eye]; }

static int init(void *self, int kind, const char *info) { return 0; }
static void cleanup(void *self) { cleanups++; }
static int check_version(void *self, const char *version) { return 0; }
static bool is_present(void *self) { return has_headset; }
static const char *describe(void *self, int error) { return "test runtime error"; }

static void *get_interface(void *self, const char *name, int *error) {
    void *table = find_interface(name);
    if (error) *error = table ? 0 : 105; /* Init_InterfaceNotFound */
    return table;
}

static void *methods[] = {init, cleanup, check_version, get_interface, is_present, describe, describe};
static void **core = methods;

void *VRClientCoreFactory(const char *name, int *error) {
    if (error) *error = 0;
    return &core;
}
