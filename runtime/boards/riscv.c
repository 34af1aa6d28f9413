// Start-up code and standard streams for picolibc under qemu-user. picolibc's own start-up code needs machine
// mode, and its streams are one console that never ends and that qemu writes to standard error.
// The rest, such as files and exit, is picolibc's semihosting.

enum { STREAM_READS = 1, STREAM_WRITES = 2, STREAM_ERROR = -1, STREAM_END = -2 };

// picolibc's FILE, which is spelt out so that this builds without picolibc, and a descriptor of qemu's.
typedef struct Stream {
    unsigned unget;
    unsigned char flags;
    int (*put)(char, struct Stream *);
    int (*get)(struct Stream *);
    int (*flush)(struct Stream *);
    int descriptor;
} Stream;

// Each transfer returns how many bytes it left.
unsigned long sys_semihost_read(int descriptor, void *bytes, unsigned long count);
unsigned long sys_semihost_write(int descriptor, const void *bytes, unsigned long count);
int sys_semihost_open(const char *name, int mode);

static int board_put(char byte, Stream *stream) {
    return sys_semihost_write(stream->descriptor, &byte, 1) ? STREAM_ERROR : (unsigned char)byte;
}

static int board_get(Stream *stream) {
    unsigned char byte;
    return sys_semihost_read(stream->descriptor, &byte, 1) ? STREAM_END : byte;
}

static Stream streams[] = {{.flags = STREAM_READS, .get = board_get},
                           {.flags = STREAM_WRITES, .put = board_put},
                           {.flags = STREAM_WRITES, .put = board_put}};

__attribute__((weak)) Stream *const stdin = &streams[0];
__attribute__((weak)) Stream *const stdout = &streams[1];
__attribute__((weak)) Stream *const stderr = &streams[2];

// Semihosting tells the three streams apart by the mode: "r", "w" or "a".
__attribute__((used)) static void board_open_streams(void) {
    for (int i = 0; i < 3; i++)
        streams[i].descriptor = sys_semihost_open(":tt", 4 * i);
}

// qemu has loaded the data, and left the arguments on the stack.
__asm__(".text\n"
        ".globl _start\n"
        "_start:\n"
        "    lla tp, __tls_base\n"
        "    call board_open_streams\n"
        "    call __libc_init_array\n"
        "    lw a0, 0(sp)\n"
        "    addi a1, sp, 8\n"
        "    call main\n"
        "    call exit\n");
