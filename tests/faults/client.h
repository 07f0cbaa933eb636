/* The client library's scenario, against a real daemon whose memory does not fail. */
#ifndef CLIENT_H
#define CLIENT_H

void client_prepare(void);
void client_play(void);
void client_clean_up(void);

#endif
