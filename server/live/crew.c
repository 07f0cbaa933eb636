#include "server/live/crew.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* The kernels keep whole tiles on the stack, and some C libraries give a thread only 128 KiB. */
enum { STACK_BYTES = 2 << 20 };

typedef struct member {
    wg_crew *crew;
    wg_worker worker; /* the writer's thread uses the owner's instead */
    pthread_t thread;
    bool started;
} member;

struct wg_crew {
    wg_crew_options options;
    pthread_mutex_t mutex; /* guards the three fields below */
    wg_lanes waiting;
    wg_link done;
    bool stopping;
    pthread_cond_t worker_needed, writer_needed, job_done;
    member members[]; /* the workers, then the writer */
};

/* Entered without the mutex, and left with it. */
static void hand_back(wg_crew *crew, wg_link *jobs)
{
    pthread_mutex_lock(&crew->mutex);
    bool first = wg_list_empty(&crew->done);
    wg_list_splice(&crew->done, jobs);
    if (!first)
        return;
    /* Waking the owner may cost this thread its core, so it is done without the mutex. */
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_signal(&crew->job_done);
    if (crew->options.on_done)
        crew->options.on_done(crew->options.context);
    pthread_mutex_lock(&crew->mutex);
}

/* On Linux a priority belongs to one thread. */
static void settle_in(const wg_crew *crew, const char *name)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + crew->options.niceness);
    pthread_setname_np(pthread_self(), name);
}

static void *work(void *argument)
{
    member *self = argument;
    wg_crew *crew = self->crew;
    settle_in(crew, "wg-worker");
    wg_link done;
    wg_list_init(&done);
    pthread_mutex_lock(&crew->mutex);
    while (!crew->stopping) {
        wg_link *link = wg_list_pop(&crew->waiting.jobs[WG_LANE_WORKER]);
        if (!link) {
            pthread_cond_wait(&crew->worker_needed, &crew->mutex);
            continue;
        }
        pthread_mutex_unlock(&crew->mutex);
        wg_job *job = WG_OWNER(link, wg_job, link);
        job->run(job, &self->worker);
        wg_list_push(&done, link);
        hand_back(crew, &done);
    }
    pthread_mutex_unlock(&crew->mutex);
    return NULL;
}

static void *write_batches(void *argument)
{
    wg_crew *crew = ((member *)argument)->crew;
    settle_in(crew, "wg-writer");
    wg_link done;
    wg_list_init(&done);
    pthread_mutex_lock(&crew->mutex);
    while (!crew->stopping) {
        wg_lanes batch;
        if (!wg_lanes_take_batch(&crew->waiting, crew->options.stores_per_commit, &batch)) {
            pthread_cond_wait(&crew->writer_needed, &crew->mutex);
            continue;
        }
        pthread_mutex_unlock(&crew->mutex);
        wg_writer_run(crew->options.writer, &batch, &done);
        hand_back(crew, &done);
    }
    pthread_mutex_unlock(&crew->mutex);
    return NULL;
}

static void start_thread(member *one, void *(*body)(void *), wg_error *error)
{
    /* Signals are for the owner. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int result = pthread_create(&one->thread, &attributes, body, one);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    one->started = result == 0;
    if (result != 0)
        wg_fail(error, WG_NO_MEMORY, "cannot start a thread: %s", strerror(result));
}

wg_status wg_crew_start(const wg_crew_options *options, wg_crew **crew, wg_error *error)
{
    *crew = NULL;
    if (error->status != WG_OK)
        return error->status;
    wg_crew *made = calloc(1, sizeof *made + (options->workers + 1) * sizeof(member));
    if (!made)
        return wg_fail_memory(error);
    made->options = *options;
    wg_lanes_init(&made->waiting);
    wg_list_init(&made->done);
    pthread_mutex_init(&made->mutex, NULL);
    pthread_cond_init(&made->worker_needed, NULL);
    pthread_cond_init(&made->writer_needed, NULL);
    pthread_cond_init(&made->job_done, NULL);

    for (size_t i = 0; i <= options->workers && error->status == WG_OK; i++) {
        member *one = &made->members[i];
        one->crew = made;
        if (i == options->workers)
            start_thread(one, write_batches, error);
        else if (wg_worker_open(&one->worker, options->writer->setup, WG_READ, error) == WG_OK)
            start_thread(one, work, error);
    }
    if (error->status == WG_OK)
        *crew = made;
    else
        wg_crew_stop(made);
    return error->status;
}

void wg_crew_stop(wg_crew *crew)
{
    if (!crew)
        return;
    pthread_mutex_lock(&crew->mutex);
    crew->stopping = true;
    pthread_cond_broadcast(&crew->worker_needed);
    pthread_cond_signal(&crew->writer_needed);
    pthread_mutex_unlock(&crew->mutex);
    for (size_t i = 0; i <= crew->options.workers; i++) {
        if (crew->members[i].started)
            pthread_join(crew->members[i].thread, NULL);
        wg_worker_close(&crew->members[i].worker);
    }
    pthread_cond_destroy(&crew->worker_needed);
    pthread_cond_destroy(&crew->writer_needed);
    pthread_cond_destroy(&crew->job_done);
    pthread_mutex_destroy(&crew->mutex);
    free(crew);
}

void wg_crew_submit(wg_crew *crew, wg_lanes *lanes)
{
    bool for_workers = !wg_list_empty(&lanes->jobs[WG_LANE_WORKER]);
    bool for_one = lanes->jobs[WG_LANE_WORKER].next == lanes->jobs[WG_LANE_WORKER].previous;
    bool for_writer = false;
    for (size_t lane = WG_LANE_EDIT; lane < WG_LANE_COUNT; lane++)
        for_writer |= !wg_list_empty(&lanes->jobs[lane]);
    if (!for_workers && !for_writer)
        return;
    pthread_mutex_lock(&crew->mutex);
    for (size_t lane = 0; lane < WG_LANE_COUNT; lane++)
        wg_list_splice(&crew->waiting.jobs[lane], &lanes->jobs[lane]);
    pthread_mutex_unlock(&crew->mutex);
    if (for_workers)
        (for_one ? pthread_cond_signal : pthread_cond_broadcast)(&crew->worker_needed);
    if (for_writer)
        pthread_cond_signal(&crew->writer_needed);
}

void wg_crew_collect(wg_crew *crew, bool wait)
{
    wg_link done;
    wg_list_init(&done);
    pthread_mutex_lock(&crew->mutex);
    while (wait && wg_list_empty(&crew->done))
        pthread_cond_wait(&crew->job_done, &crew->mutex);
    wg_list_splice(&done, &crew->done);
    pthread_mutex_unlock(&crew->mutex);
    wg_jobs_finish(&done);
}
