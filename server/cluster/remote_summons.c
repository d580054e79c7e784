#include "remote_summons.h"

void remote_summons_send(void *cluster, const char *name, struct bytes event) {
    nodes_send_all(cluster, ITEM(SUMMONS, .name = (char *)name, .data = {event.size, event.data}));
}

void remote_summons_take(struct node *node, const Meadow__Item *item) {
    struct cluster *cluster = node->cluster;
    if (item->kind == MEADOW__ITEM__KIND__ALONE) {
        if (node->id == cluster->lobby) core_note_alone(cluster->core, item->name, item->flag);
        return;
    }
    core_summon(cluster->core, item->name, (struct bytes){item->data.data, item->data.len});
    if (cluster->lobby == cluster->self && core_is_alone(cluster->core, item->name))
        node_send(node, ITEM(ALONE, .name = item->name, .flag = true));
}

void remote_summons_note_sign_in(struct cluster *cluster, const char *name) {
    if (cluster->lobby == cluster->self && !core_is_alone(cluster->core, name))
        nodes_send_all(cluster, ITEM(ALONE, .name = (char *)name, .flag = false));
}
