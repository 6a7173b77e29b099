/* Where results leave a request. */
#include "request/request.h"

#include <string.h>

#include "base/memory.h"
#include "store/shard.h"

static const char *place_text(char **room, const char *text)
{
    const size_t size = strlen(text) + 1;
    *room += size;
    return memcpy(*room - size, text, size);
}

tc_kept *tc_keep(const tc_result *result)
{
    const size_t text = strlen(result->message) + strlen(result->method) + strlen(result->agreed) +
                        strlen(result->engine);
    tc_kept *kept = tc_alloc(1, sizeof *kept + text + 4);
    if (!kept || tc_integers_init(&kept->values, result->length, NULL) != TC_OK) {
        tc_free(kept);
        return NULL;
    }
    for (size_t k = 0; k < result->length; k++)
        mpz_set(kept->values.values + k, result->values + k);
    char *room = kept->strings;
    kept->next = NULL;
    kept->result = *result;
    kept->result.values = kept->values.values;
    kept->result.message = place_text(&room, result->message);
    kept->result.method = place_text(&room, result->method);
    kept->result.agreed = place_text(&room, result->agreed);
    kept->result.engine = place_text(&room, result->engine);
    return kept;
}

void tc_kept_free(tc_kept *kept)
{
    while (kept) {
        tc_kept *next = kept->next;
        tc_integers_clear(&kept->values);
        tc_free(kept);
        kept = next;
    }
}

tc_status tc_deliver(tc_result_fn receive, void *context, const tc_result *result, tc_error *error)
{
    if (error)
        error->message[0] = '\0';
    const tc_status status = receive(context, result);
    if (status != TC_OK && error && !error->message[0])
        tc_set_message(error, "stopped by the caller");
    return status;
}

static tc_status send_as(tc_outbox *outbox, const tc_result *result, uint64_t index)
{
    tc_name room;
    tc_result sent = *result;
    sent.index = index;
    sent.label = tc_agenda_label(&room, outbox->agenda, index);
    if (index != result->index && sent.seconds > 0)
        sent.seconds = 0;
    if (outbox->shard)
        TC_TRY(tc_shard_add_result(outbox->shard, &sent, outbox->error));
    return outbox->receive ? tc_deliver(outbox->receive, outbox->context, &sent, outbox->error)
                           : TC_OK;
}

tc_status tc_outbox_send(void *outbox, const tc_result *result)
{
    tc_outbox *box = outbox;
    TC_TRY(send_as(box, result, result->index));
    const uint64_t twin = tc_agenda_twin(box->agenda, result->index);
    if (twin == result->index)
        return TC_OK;
    /* A merge puts results in order, so a shard need not wait for the twin's turn. */
    if (box->shard)
        return send_as(box, result, twin);
    if (!box->twins)
        box->twins = tc_alloc_zero(box->agenda->count, sizeof(tc_kept *));
    if (box->twins)
        box->twins[twin] = tc_keep(result);
    return box->twins && box->twins[twin] ? TC_OK : tc_out_of_memory(box->error);
}

tc_status tc_outbox_send_twin(tc_outbox *outbox, uint64_t index)
{
    if (outbox->shard)
        return TC_OK;
    const tc_status status = send_as(outbox, &outbox->twins[index]->result, index);
    tc_kept_free(outbox->twins[index]);
    outbox->twins[index] = NULL;
    return status;
}

void tc_outbox_clear(tc_outbox *outbox)
{
    for (uint64_t i = 0; outbox->twins && i < outbox->agenda->count; i++)
        tc_kept_free(outbox->twins[i]);
    tc_free(outbox->twins);
}
