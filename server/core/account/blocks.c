#include "account_requests.h"
#include "accounts.h"

/* Runs even if the one who asked has gone, for the account may have other sessions. */
static void apply_block(struct core *core, struct op *op, void *name) {
    struct account *account = account_find(core, name);
    if (account) account_set_blocked(account, &op->block.blocked);
}

static void finish_block(struct call *call) {
    const struct block_list *blocked = &call->op->block.blocked;
    Meadow__NameList list = MEADOW__NAME_LIST__INIT;
    list.n_names = blocked->count;
    list.names = blocked->names;
    if (call->op->outcome == OUTCOME_MISSING) {
        call_refuse(call, "no_such_player", "No player has that name.");
    } else if (call->op->outcome == OUTCOME_FULL) {
        call_refuse(call, "too_many_blocks", "You can block %d players. Unblock someone first.",
                    BATCH_MAX_BLOCKED);
    } else {
        call_answer(call, MEADOW__REPLY__KIND_BLOCKED, &list);
    }
}

void handle_block(struct call *call) {
    const struct account *account = call->session->account;
    const char *skeleton =
        call_read_skeleton(call, call->request->block->name, commit_batch(call->core));
    if (!skeleton) return;
    if (strcmp(skeleton, account->skeleton) == 0) {
        call_refuse(call, "not_allowed", "You cannot block yourself.");
        return;
    }
    struct follow_up *asked = call_store(call, OP_BLOCK, finish_block);
    asked->done = apply_block;
    asked->subject = commit_keep(call->core, account->person.name);
    asked->op->block = (struct op_block){.account = account->person.account,
                                         .skeleton = skeleton,
                                         .undo = call->request->block->undo};
}

static void refresh_blocks(struct core *core, struct op *op, void *unused) {
    (void)unused;
    struct account *account = op->outcome == OUTCOME_OK ? account_find(core, op->login.name) : NULL;
    if (account) account_set_blocked(account, &op->login.blocked);
}

void blocks_reload(struct core *core) {
    for (struct session *session = core->sessions->all; session; session = session->next)
        if (session->account)
            memcpy(commit_ask(core, OP_SIGN_IN, refresh_blocks, NULL)->op->login.key, session->key,
                   sizeof session->key);
}
