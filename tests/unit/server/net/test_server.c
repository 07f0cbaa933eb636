/* The daemon on a thread of this program, whose calls to malloc and calloc the linker sends here. */
#include "server/net/daemon.h"
#include "tests/unit/support/daemon.h"

#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_MS = 20000 };

static atomic_bool starving;
static sem_t refused, listening;
static uint16_t tcp_port, http_port;

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *scarce_malloc(size_t size) __asm__("__wrap_malloc");
void *scarce_calloc(size_t count, size_t size) __asm__("__wrap_calloc");

static bool refuses(void)
{
    return atomic_load(&starving) && sem_post(&refused) == 0;
}

void *scarce_malloc(size_t size)
{
    return refuses() ? NULL : real_malloc(size);
}

void *scarce_calloc(size_t count, size_t size)
{
    return refuses() ? NULL : real_calloc(count, size);
}

static void on_listening(const char *address, const char *viewer_url)
{
    tcp_port = (uint16_t)strtol(strrchr(address, ':') + 1, NULL, 10);
    http_port = (uint16_t)strtol(strrchr(viewer_url, ':') + 1, NULL, 10);
    sem_post(&listening);
}

static void ignore(const char *message)
{
    (void)message;
}

static void *serve(void *options)
{
    static wg_error error;
    if (wg_serve(options, &error) != WG_OK)
        sem_post(&listening);
    return &error;
}

static int connect_to(uint16_t port)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    if (client < 0)
        abort();
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    return client;
}

/* Either listener has something to say to this. */
static bool answers(uint16_t port)
{
    static const char request[] = "GET /healthz HTTP/1.0\r\n\r\n";
    int client = connect_to(port);
    bool answered = write(client, request, strlen(request)) > 0 &&
                    poll(&(struct pollfd){client, POLLIN, 0}, 1, PATIENCE_MS) == 1 &&
                    read(client, &(char){0}, 1) == 1;
    close(client);
    return answered;
}

static bool answers_after_starving(uint16_t port)
{
    while (sem_trywait(&refused) == 0) {
    }
    atomic_store(&starving, true);
    int unlucky = connect_to(port);
    sem_wait(&refused);
    atomic_store(&starving, false);
    bool answered = answers(port);
    close(unlucky);
    return answered;
}

static void listeners_outlast_a_moment_without_memory(void **state)
{
    char database[FOLDER_SIZE + 16];
    snprintf(database, sizeof database, "%s/world.db", ((test_daemon *)*state)->folder);
    scene *small = scene_of("%s", small_world);
    wg_setup setup = {small->world, small->generator.kernels, database, wg_limits_default()};
    const char *none[] = {NULL};
    wg_daemon_options options = {
        .server = {.world = {.setup = &setup, .workers = 1, .log = ignore}, .listen = "127.0.0.1:0"},
        .http = "127.0.0.1:0",
        .allowed = {none, none},
        .on_listening = on_listening};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, serve, &options), 0);
    sem_wait(&listening);
    assert_true(answers(tcp_port));
    bool tcp_lives = answers_after_starving(tcp_port);
    bool http_lives = answers_after_starving(http_port);
    void *error;
    raise(SIGTERM);
    pthread_join(thread, &error);
    assert_string_equal(((wg_error *)error)->message, "");
    scene_free(small);
    assert_true(tcp_lives);
    assert_true(http_lives);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(listeners_outlast_a_moment_without_memory, daemon_set_up,
                                        daemon_tear_down),
    };
    unsetenv("NOTIFY_SOCKET");
    sem_init(&refused, 0, 0);
    sem_init(&listening, 0, 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
