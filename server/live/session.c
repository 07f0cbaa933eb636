#include "server/live/session.h"

#include <stdlib.h>

wg_session *wg_session_open(const wg_live_base *base, wg_streams *streams, wg_writes *writes, void *owner)
{
    wg_session *session = malloc(sizeof *session);
    if (!session)
        return NULL;
    *session = (wg_session){.owner = owner, .channel = wg_channel_open(base->channels, session)};
    if (session->channel && (session->stream = wg_stream_open(streams, session->channel)) &&
        (session->queries = wg_query_queue_open(base, session->channel)) &&
        (session->editor = wg_editor_open(writes, session->channel)))
        return session;
    wg_session_close(session);
    return NULL;
}

void wg_session_close(wg_session *session)
{
    if (!session)
        return;
    wg_editor_close(session->editor);
    wg_query_queue_close(session->queries);
    wg_stream_close(session->stream);
    wg_channel_close(session->channel);
    free(session);
}

void wg_session_wake(wg_channel *channel)
{
    wg_session *session = wg_channel_owner(channel);
    wg_query_queue_wake(session->queries);
    wg_stream_wake(session->stream);
}
