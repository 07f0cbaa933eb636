#include "server/stored/apply/report.h"

json_t *wg_apply_report_json(const wg_apply_report *report)
{
    json_t *rules = json_object();
    json_t *lost_rule = json_array();
    json_t *lost_ground = json_array();
    for (const wg_rule_difference *rule = report->difference.rules;
         rule < report->difference.rules + report->difference.count; rule++)
        rules = wg_json_with(rules, rule->rule,
                             json_pack("{sI sI sI}", "added", (json_int_t)rule->added, "moved",
                                       (json_int_t)rule->moved, "removed", (json_int_t)rule->removed));
    for (const wg_stranded *edit = report->stranded; edit < report->stranded + report->stranded_count;
         edit++) {
        if (edit->lost_rule)
            lost_rule = wg_json_with(lost_rule, NULL, json_string(edit->id));
        if (edit->lost_ground)
            lost_ground = wg_json_with(lost_ground, NULL, json_string(edit->id));
    }
    return json_pack("{sb sI sI sI sI so sI so so}", "ground_changed", report->ground_changes.size > 0,
                     "chunks", (json_int_t)report->chunks, "kept", (json_int_t)report->chunks_kept, "eased",
                     (json_int_t)report->chunks_eased, "released", (json_int_t)report->chunks_released,
                     "rules", rules, "edits", (json_int_t)report->edits, "lost_rule", lost_rule,
                     "lost_ground", lost_ground);
}

void wg_apply_report_free(wg_apply_report *report)
{
    wg_buffer_free(&report->ground_changes);
    wg_arena_free(&report->difference.arena);
    wg_arena_free(&report->arena);
}
