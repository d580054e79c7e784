/* Plays one game with the first legal move each turn. Usage: bot INVITE NAME */
#include <meadow.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: bot INVITE NAME\n", stderr), 2;
    meadow_config *config = meadow_config_new();
    meadow_config_set(config, MEADOW_SETTING_SERVER, argv[1]);
    meadow_config_set(config, MEADOW_SETTING_NAME, argv[2]);
    meadow_config_set_flag(config, MEADOW_FLAG_BOT, true);
    meadow_config_set_flag(config, MEADOW_FLAG_NO_SAVE_LAST, true);
    meadow_client *client = meadow_open(config);
    meadow_config_free(config);

    int status = 1;
    meadow_join(client, argv[1]);
    for (const meadow_event *event; status && (event = meadow_wait(client, -1));) {
        const meadow_room *room = meadow_event_room(event);
        enum meadow_event_type type = meadow_event_type(event);
        if (type == MEADOW_EVENT_YOUR_TURN)
            meadow_move(client, room, meadow_board_legal(meadow_room_board(room), 0));
        if (type == MEADOW_EVENT_RESULT) {
            char *result = meadow_room_status_text(room);
            status = puts(result) < 0;
            free(result);
        }
        if (meadow_event_code(event)) fprintf(stderr, "%s\n", meadow_event_text(event));
        if (meadow_event_code(event) && meadow_client_room_count(client) == 0) break;
    }
    meadow_close(client);
    return status;
}
