/* The addon's GDExtension: one class, WorldgenNativeHost, which is a host of libworldgen and one pipe to it.
 * It only passes bytes. Every argument is a PackedByteArray, and every result an int. One thread at a time
 * may use an instance. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <gdextension_interface.h>
#include <worldgen_host.h>

#ifdef _WIN32
#include <windows.h>
#define EXPORTED __declspec(dllexport)
#else
#include <sched.h>
#include <sys/resource.h>
#define EXPORTED __attribute__((visibility("default")))
#endif

enum { MOST_ARGUMENTS = 3 };

/* Godot's hash of the signature `int size() const`. */
static const GDExtensionInt size_hash = 3173160232;

/* A StringName and a String are each one pointer, which is NULL for the empty one. */
typedef void *godot_text;

static struct {
    GDExtensionClassLibraryPtr library;
    GDExtensionInterfaceStringNameNewWithLatin1Chars new_name;
    GDExtensionInterfaceClassdbRegisterExtensionClass5 register_class;
    GDExtensionInterfaceClassdbRegisterExtensionClassMethod register_method;
    GDExtensionInterfaceClassdbUnregisterExtensionClass unregister_class;
    GDExtensionInterfaceClassdbConstructObject2 construct;
    GDExtensionInterfaceObjectSetInstance set_instance;
    GDExtensionInterfaceVariantGetType type_of;
    GDExtensionInterfacePackedByteArrayOperatorIndex byte_to_write;
    GDExtensionInterfacePackedByteArrayOperatorIndexConst byte_to_read;
    GDExtensionPtrBuiltInMethod size_of_array;
    GDExtensionVariantGetInternalPtrFunc array_in_variant;
    GDExtensionVariantFromTypeConstructorFunc variant_from_int;
    GDExtensionPtrDestructor free_name;
    godot_text class_name, parent_name;
} godot;

typedef struct native_host {
    wg_host *host;
    wg_pipe *pipe;
} native_host;

typedef const GDExtensionConstTypePtr *arrays;

static size_t size_of(GDExtensionConstTypePtr array)
{
    int64_t size = 0;
    godot.size_of_array((GDExtensionTypePtr)array, NULL, &size, 0);
    return (size_t)size;
}

static const uint8_t *to_read(GDExtensionConstTypePtr array)
{
    return size_of(array) ? godot.byte_to_read(array, 0) : NULL;
}

/* A script's packed array is passed by reference, so it sees what is written. */
static uint8_t *to_write(GDExtensionConstTypePtr array)
{
    return size_of(array) ? godot.byte_to_write((GDExtensionTypePtr)array, 0) : NULL;
}

/* close(): returns once the database is closed. */
static int64_t host_close(native_host *self, arrays arguments)
{
    (void)arguments;
    wg_pipe_close(self->pipe);
    wg_host_close(self->host);
    *self = (native_host){0};
    return 0;
}

/* open(options, bundle, error): 0, or -1 with the reason in `error`. That and `options` end in a zero byte.
 */
static int64_t host_open(native_host *self, arrays arguments)
{
    const char *options = (const char *)to_read(arguments[0]);
    char *error = (char *)to_write(arguments[2]);
    size_t error_size = size_of(arguments[2]);
    host_close(self, NULL);
    if (!options || options[size_of(arguments[0]) - 1] != '\0') {
        snprintf(error, error_size, "the options do not end in a zero byte");
        return -1;
    }
    self->host = wg_host_open(options, to_read(arguments[1]), size_of(arguments[1]), error, error_size);
    if (!self->host)
        return -1;
    self->pipe = wg_host_connect(self->host);
    if (!self->pipe) {
        host_close(self, NULL);
        snprintf(error, error_size, "out of memory");
        return -1;
    }
    return 0;
}

/* read(buffer): how many bytes it gave, without waiting, or -1 once closed. */
static int64_t host_read(native_host *self, arrays arguments)
{
    return self->pipe ? wg_pipe_read(self->pipe, to_write(arguments[0]), size_of(arguments[0]), 0) : -1;
}

/* write(bytes): how many it took, without waiting, or -1 once closed. */
static int64_t host_write(native_host *self, arrays arguments)
{
    return self->pipe ? wg_pipe_write(self->pipe, to_read(arguments[0]), size_of(arguments[0])) : -1;
}

/* give_way(): lowers the priority of the calling thread, which Godot does not do for a script's. */
static int64_t give_way(native_host *self, arrays arguments)
{
    (void)self, (void)arguments;
#ifdef _WIN32
    return SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL) ? 0 : -1;
#else
    /* On Linux each thread has its own policy and niceness, which a host's threads inherit from its opener. A
     * batch thread interrupts none as it wakes, but gets its share in slices of milliseconds, also in the
     * midst of a frame. So the share must be small. Beyond 14, the workers could not be 5 lower still. */
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    return setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 14);
#endif
}

typedef struct method {
    const char *name;
    int64_t (*run)(native_host *self, arrays arguments);
    int32_t argument_count;
    const char *argument_names[MOST_ARGUMENTS];
} method;

static const method methods[] = {
    {"open", host_open, 3, {"options", "bundle", "error"}},
    {"read", host_read, 1, {"buffer"}},
    {"write", host_write, 1, {"bytes"}},
    {"close", host_close, 0, {NULL}},
    {"give_way", give_way, 0, {NULL}},
};

static void call_typed(void *row, GDExtensionClassInstancePtr self, arrays arguments,
                       GDExtensionTypePtr result)
{
    *(int64_t *)result = ((const method *)row)->run(self, arguments);
}

static void call_with_variants(void *row, GDExtensionClassInstancePtr self,
                               const GDExtensionConstVariantPtr *variants, GDExtensionInt count,
                               GDExtensionVariantPtr result, GDExtensionCallError *error)
{
    int32_t expected = ((const method *)row)->argument_count;
    if (count != expected) {
        error->error = count < expected ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                        : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = expected;
        return;
    }
    GDExtensionConstTypePtr arguments[MOST_ARGUMENTS] = {0};
    for (int32_t i = 0; i < expected; i++) {
        if (godot.type_of(variants[i]) != GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY) {
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i,
                                            GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY};
            return;
        }
        arguments[i] = godot.array_in_variant((GDExtensionVariantPtr)variants[i]);
    }
    int64_t number;
    call_typed(row, self, arguments, &number);
    godot.variant_from_int(result, &number);
}

static GDExtensionObjectPtr create_instance(void *unused, GDExtensionBool notify)
{
    (void)unused, (void)notify;
    native_host *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    GDExtensionObjectPtr object = godot.construct(&godot.parent_name);
    godot.set_instance(object, &godot.class_name, self);
    return object;
}

static void free_instance(void *unused, GDExtensionClassInstancePtr self)
{
    (void)unused;
    host_close(self, NULL);
    free(self);
}

/* Give it back with `godot.free_name`. */
static godot_text name_of(const char *text)
{
    godot_text name;
    godot.new_name(&name, text, false);
    return name;
}

static void register_method(const method *row)
{
    godot_text empty = NULL, name = name_of(row->name), names[MOST_ARGUMENTS];
    GDExtensionPropertyInfo result = {GDEXTENSION_VARIANT_TYPE_INT, &empty, &empty, 0, &empty, 0};
    GDExtensionPropertyInfo arguments[MOST_ARGUMENTS];
    GDExtensionClassMethodArgumentMetadata metadata[MOST_ARGUMENTS] = {0};
    for (int32_t i = 0; i < row->argument_count; i++) {
        names[i] = name_of(row->argument_names[i]);
        arguments[i] = result;
        arguments[i].type = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
        arguments[i].name = &names[i];
    }
    GDExtensionClassMethodInfo info = {
        .name = &name,
        .method_userdata = (void *)row,
        .call_func = call_with_variants,
        .ptrcall_func = call_typed,
        .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
        .has_return_value = true,
        .return_value_info = &result,
        .argument_count = (uint32_t)row->argument_count,
        .arguments_info = arguments,
        .arguments_metadata = metadata,
    };
    godot.register_method(godot.library, &godot.class_name, &info);
    for (int32_t i = 0; i < row->argument_count; i++)
        godot.free_name(&names[i]);
    godot.free_name(&name);
}

static void initialize(void *unused, GDExtensionInitializationLevel level)
{
    (void)unused;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    godot.class_name = name_of("WorldgenNativeHost");
    godot.parent_name = name_of("RefCounted");
    GDExtensionClassCreationInfo5 info = {
        .is_exposed = true,
        .create_instance_func = create_instance,
        .free_instance_func = free_instance,
    };
    godot.register_class(godot.library, &godot.class_name, &godot.parent_name, &info);
    for (size_t i = 0; i < sizeof methods / sizeof methods[0]; i++)
        register_method(&methods[i]);
}

static void deinitialize(void *unused, GDExtensionInitializationLevel level)
{
    (void)unused;
    if (level != GDEXTENSION_INITIALIZATION_SCENE)
        return;
    godot.unregister_class(godot.library, &godot.class_name);
    godot.free_name(&godot.class_name);
    godot.free_name(&godot.parent_name);
}

EXPORTED GDExtensionBool worldgen_godot_init(GDExtensionInterfaceGetProcAddress find,
                                             GDExtensionClassLibraryPtr library,
                                             GDExtensionInitialization *initialization);

/* By way of `void (*)(void)`, which compilers let stand for any function. */
#define FIND(type, name) ((GDExtensionInterface##type)(void (*)(void))find(name))

GDExtensionBool worldgen_godot_init(GDExtensionInterfaceGetProcAddress find,
                                    GDExtensionClassLibraryPtr library,
                                    GDExtensionInitialization *initialization)
{
    const GDExtensionVariantType array = GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
    godot.library = library;
    godot.new_name = FIND(StringNameNewWithLatin1Chars, "string_name_new_with_latin1_chars");
    godot.register_class = FIND(ClassdbRegisterExtensionClass5, "classdb_register_extension_class5");
    godot.register_method =
        FIND(ClassdbRegisterExtensionClassMethod, "classdb_register_extension_class_method");
    godot.unregister_class = FIND(ClassdbUnregisterExtensionClass, "classdb_unregister_extension_class");
    godot.construct = FIND(ClassdbConstructObject2, "classdb_construct_object2");
    godot.set_instance = FIND(ObjectSetInstance, "object_set_instance");
    godot.type_of = FIND(VariantGetType, "variant_get_type");
    godot.byte_to_write = FIND(PackedByteArrayOperatorIndex, "packed_byte_array_operator_index");
    godot.byte_to_read = FIND(PackedByteArrayOperatorIndexConst, "packed_byte_array_operator_index_const");
    godot.array_in_variant = FIND(GetVariantGetInternalPtrFunc, "variant_get_ptr_internal_getter")(array);
    godot.variant_from_int = FIND(GetVariantFromTypeConstructor,
                                  "get_variant_from_type_constructor")(GDEXTENSION_VARIANT_TYPE_INT);
    godot.free_name =
        FIND(VariantGetPtrDestructor, "variant_get_ptr_destructor")(GDEXTENSION_VARIANT_TYPE_STRING_NAME);

    godot_text size = name_of("size");
    godot.size_of_array =
        FIND(VariantGetPtrBuiltinMethod, "variant_get_ptr_builtin_method")(array, &size, size_hash);
    godot.free_name(&size);

    *initialization = (GDExtensionInitialization){
        .minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE,
        .initialize = initialize,
        .deinitialize = deinitialize,
    };
    return godot.size_of_array != NULL;
}
