// Inline assembly with instructions. Each operand gets its register here, so the allocator sees the statement
// as it sees a call, and the text is finished before selection. An asm goto always comes back, with a further
// result that says which edge it chose.
#include "translator/legalize/assembly.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND_LIMIT = 60, PART_LIMIT = 2 };

// The use of one register.
typedef struct Piece {
    uint64_t allowed;
    Value input, result;
    Type result_type; // or TYPE_VOID
    bool is_early;    // it is written before all inputs are read
    bool is_placed;
    bool leads_pair; // the next piece takes the next register
    uint8_t number;
} Piece;

typedef struct Operand {
    const char *constraint; // the first alternative, without its modifiers
    bool is_output, is_indirect, is_early, is_label;
    Value source;        // the call's argument, if it has one
    Type type;           // of the value; for memory, only if an input is tied to it
    struct Operand *tie; // the output that an input is tied to
    Piece *pieces;       // with `count` of them; memory has one, for the address
    unsigned count;
    Value stage;            // the address of its memory, if it is staged
    StatementOperand shown; // `type` is what the pieces hold together
} Operand;

typedef struct Statement {
    Legalizer *legalizer;
    const AssemblyTarget *target;
    const IrInstruction *call;
    Operand operands[OPERAND_LIMIT + 1];
    Piece pieces[(OPERAND_LIMIT + 1) * PART_LIMIT];
    unsigned operand_count, piece_count, label_count;
    uint64_t clobbers;
    Staging staging;
    Piece *staging_base;
} Statement;

// What the letters of a constraint allow.
typedef struct Choices {
    uint64_t registers[PART_LIMIT];
    bool takes_memory, takes_constant, takes_address, has_other_letter;
    const char *letters;
} Choices;

static _Noreturn void statement_refuse(const Statement *statement, const Operand *operand) {
    failure_unsupported(statement->legalizer->failure,
                        "inline assembly with the constraint '%s' on an operand of type %s",
                        operand->constraint, type_name(statement->legalizer->arena, operand->type));
}

// `text` starts with a name in braces.
static uint64_t statement_named_registers(const Statement *statement, const char *text, bool is_operand) {
    Legalizer *legalizer = statement->legalizer;
    const char *name = text_copy_range(legalizer->arena, text + 1, strcspn(text + 1, "}"));
    uint64_t set = 0;
    if (!is_operand && (text_equal(name, "memory") || text_equal(name, "cc")))
        return 0;
    if (!statement->target->registers_named(legalizer->module, name, is_operand, &set) ||
        (is_operand && !set))
        failure_unsupported(legalizer->failure, "inline assembly with the register '%s' as %s", name,
                            is_operand ? "an operand" : "a clobber");
    return set;
}

static void statement_add_operand(Statement *statement, const char *item, uint32_t *next_argument) {
    Legalizer *legalizer = statement->legalizer;
    if (statement->operand_count == OPERAND_LIMIT)
        failure_unsupported(legalizer->failure, "inline assembly with more than %d operands", OPERAND_LIMIT);
    size_t modifiers = strspn(item, "=&*%!");
    Operand *operand = &statement->operands[statement->operand_count++];
    *operand = (Operand){text_copy_range(legalizer->arena, item + modifiers, strcspn(item + modifiers, "|")),
                         *item == '=', memchr(item, '*', modifiers), memchr(item, '&', modifiers),
                         .is_label = *item == '!'};
    if ((operand->is_output && !operand->is_indirect) || operand->is_label)
        return;
    if (*next_argument == statement->call->count || !statement->call->list[*next_argument])
        failure_invalid(legalizer->failure, "inline assembly has too few operands");
    operand->source = statement->call->list[(*next_argument)++];
    Type type = module_type_of(legalizer->module, legalizer->source, operand->source);
    if (operand->is_indirect && type != legalizer->module->pointer)
        failure_invalid(legalizer->failure, "an indirect operand of inline assembly is not a pointer");
    operand->type = operand->is_indirect ? TYPE_VOID : type;
    if (!isdigit((unsigned char)*operand->constraint))
        return;
    unsigned long number = strtoul(operand->constraint, NULL, 10);
    if (number >= statement->operand_count || !statement->operands[number].is_output || operand->is_output ||
        operand->is_indirect)
        statement_refuse(statement, operand);
    operand->tie = &statement->operands[number];
    operand->tie->type = operand->tie->is_indirect ? type : operand->tie->type;
}

static bool statement_is_result(const Operand *operand) {
    return operand->is_output && !operand->is_indirect;
}

// Returns how many outputs are results of the call.
static unsigned statement_read_constraints(Statement *statement, const char *text) {
    Legalizer *legalizer = statement->legalizer;
    uint32_t next_argument = 1;
    TextList items = text_split(legalizer->arena, text, ',');
    VECTOR_EACH (item, &items) {
        if (text_starts_with(*item, "~{"))
            statement->clobbers |= statement_named_registers(statement, *item + 1, false);
        else if (**item)
            statement_add_operand(statement, *item, &next_argument);
    }
    unsigned results = 0, next = 0;
    for (unsigned i = 0; i < statement->operand_count; i++)
        results += statement_is_result(&statement->operands[i]);
    Type type = statement->call->type;
    if (results == 1
            ? type == TYPE_VOID
            : results != type_member_count(legalizer->types, type) || (!results && type != TYPE_VOID))
        failure_invalid(legalizer->failure, "the outputs of inline assembly do not match its type");
    for (unsigned i = 0; i < statement->operand_count; i++)
        if (statement_is_result(&statement->operands[i]))
            statement->operands[i].type = results == 1 ? type : type_member(legalizer->types, type, next++);
    return results;
}

static void statement_add_letter(const Statement *statement, Choices *choices, char letter, Type type) {
    bool takes_memory = strchr(statement->target->memory_letters, letter);
    uint64_t first = 0;
    for (unsigned part = 0; part < PART_LIMIT && type_is_number(type); part++) {
        uint64_t set =
            statement->target->registers_of_letter(statement->legalizer->module, letter, type, part);
        choices->registers[part] |= set;
        first |= set;
    }
    choices->letters = text_format(statement->legalizer->arena, "%s%c", choices->letters, letter);
    choices->takes_memory |= takes_memory;
    choices->takes_constant |= strchr("ins", letter) != NULL;
    choices->takes_address |= letter == 'p';
    choices->has_other_letter |= !takes_memory && !first;
}

// Constraints of several letters start with ^, or with @ and their length. A target knows the former as
// names.
static Choices statement_choices(const Statement *statement, const Operand *operand) {
    const char anything[] = {'i', 'm', 'r', statement->target->vector_letter, 0};
    Choices choices = {.letters = ""};
    for (const char *next = text_equal(operand->constraint, "X") ? anything : operand->constraint; *next;) {
        size_t length = *next == '{'   ? strcspn(next, "}") + 1
                        : *next == '^' ? 3
                        : *next == '@' ? 2 + next[1] % 16U
                                       : 1;
        uint64_t set = 0;
        if (*next == '{')
            set = statement_named_registers(statement, next, true);
        else if (*next == '^')
            statement->target->registers_named(
                statement->legalizer->module,
                text_copy_range(statement->legalizer->arena, next, strnlen(next, length)), true, &set);
        else if (length == 1)
            statement_add_letter(statement, &choices, *next, operand->type);
        choices.registers[0] |= set;
        next += strnlen(next, length);
    }
    return choices;
}

static Piece *statement_new_piece(Statement *statement, Piece piece) {
    statement->pieces[statement->piece_count] = piece;
    return &statement->pieces[statement->piece_count++];
}

// The type in which a register of the class holds the value, or TYPE_VOID.
static Type statement_carrier(const Legalizer *legalizer, Type type, bool is_vector_register) {
    unsigned bits = type_total_bits(type);
    if (!type_is_number(type) || type_element(type) == TYPE_F80 || vector_is_mask(type) ||
        bits > IR_VECTOR_BYTES * 8)
        return TYPE_VOID;
    if (!is_vector_register)
        return type_integer(MAXIMUM(bits, 8));
    if (vector_is_packed(legalizer, type) || (type_is_float(type) && !type_is_vector(type)))
        return type;
    return bits <= 32 ? TYPE_F32 : bits == 64 ? TYPE_F64 : TYPE_VOID;
}

static uint64_t statement_general_registers(const Statement *statement, Type type) {
    return statement->target->registers_of_letter(statement->legalizer->module, 'r', type, 0);
}

// The base counts as a result too, since it must outlast the outputs.
static void statement_stage(Statement *statement, Operand *operand) {
    Legalizer *legalizer = statement->legalizer;
    Type pointer = legalizer->module->pointer;
    Staging *staging = &statement->staging;
    if (!statement->staging_base)
        statement->staging_base = statement_new_piece(
            statement, (Piece){statement_general_registers(statement, pointer),
                               lower_new_local(legalizer, (uint64_t)statement->operand_count * STAGED_SIZE,
                                               IR_VECTOR_BYTES),
                               .result_type = pointer});
    operand->stage = build_immediate(&legalizer->builder, IR_ADD, statement->staging_base->input,
                                     staging->operands.count * STAGED_SIZE);
    VECTOR_PUSH(legalizer->arena, &staging->operands,
                (StagedOperand){&operand->shown, operand->constraint,
                                .output = operand->is_output ? operand->type : TYPE_VOID});
}

static bool statement_is_stacked(const Statement *statement, const Operand *operand) {
    for (const char *const *known = statement->target->stack_constraints; known && *known; known++)
        if (text_equal(operand->constraint, *known))
            return true;
    return false;
}

// The allocator sees the low end of the register.
static bool statement_take_wide_register(Statement *statement, Operand *operand, uint64_t allowed) {
    Legalizer *legalizer = statement->legalizer;
    unsigned bits = type_total_bits(operand->type);
    if (!statement->target->stage || !allowed || !vector_has_lanes(legalizer, operand->type) ||
        !bits_is_single(bits) || bits > STAGED_SIZE * 8)
        return false;
    statement_stage(statement, operand);
    operand->shown = (StatementOperand){STATEMENT_REGISTER, .type = operand->type};
    operand->count = 1;
    operand->pieces = statement_new_piece(
        statement, (Piece){allowed, .result_type = operand->is_output ? TYPE_V16I8 : TYPE_VOID,
                           .is_early = operand->is_early});
    return true;
}

// False if the value fits none of them.
static bool statement_take_registers(Statement *statement, Operand *operand, const Choices *choices) {
    Legalizer *legalizer = statement->legalizer;
    uint64_t vectors = statement->target->vector_registers, allowed = choices->registers[0];
    if (type_is_vector(operand->type) && type_total_bits(operand->type) > IR_VECTOR_BYTES * 8)
        return statement_take_wide_register(statement, operand, allowed & vectors);
    bool is_vector = (allowed & vectors) && !(type_is_scalar_integer(operand->type) && (allowed & ~vectors));
    Type carrier = allowed ? statement_carrier(legalizer, operand->type, is_vector) : TYPE_VOID;
    unsigned count = carrier ? lowered_new(legalizer, carrier).count : 0;
    if (!count || count > PART_LIMIT || !choices->registers[count - 1])
        return false;
    operand->shown = (StatementOperand){STATEMENT_REGISTER, .type = carrier};
    operand->pieces = &statement->pieces[statement->piece_count];
    operand->count = count;
    for (unsigned i = 0; i < count; i++)
        statement_new_piece(
            statement,
            (Piece){choices->registers[i] & (is_vector ? vectors : ~vectors),
                    .result_type = operand->is_output ? lowered_part_types(legalizer, carrier)[i] : TYPE_VOID,
                    .is_early = operand->is_early});
    operand->pieces->leads_pair = count > 1 && statement->target->pairs_registers;
    return true;
}

// Programs count on a narrow integer being extended.
static void statement_pass_in(Statement *statement, const Operand *holder, Value source) {
    Legalizer *legalizer = statement->legalizer;
    Lowered value = lower_value(legalizer, source);
    if (holder->shown.kind != STATEMENT_STACKED)
        value = assembly_reinterpret(legalizer, value, holder->shown.type);
    VECTOR_EACH (staged, &statement->staging.operands) {
        if (staged->shown != &holder->shown)
            continue;
        if (!type_is_number(value.type) || type_store_size(value.type) > STAGED_SIZE)
            statement_refuse(statement, holder);
        staged->input = value.type;
        lower_store(legalizer, holder->stage, value);
    }
    if (type_is_scalar_integer(value.type))
        value = lower_integer_extend(legalizer, value, false);
    for (unsigned i = 0; i < holder->count; i++)
        holder->pieces[i].input = value.parts[i];
}

static void statement_take_stacked(Statement *statement, Operand *operand) {
    if (!type_is_float(operand->type) || type_is_vector(operand->type) ||
        (operand->is_indirect && !operand->is_output))
        statement_refuse(statement, operand);
    operand->shown = (StatementOperand){STATEMENT_STACKED, .type = operand->type};
    statement_stage(statement, operand);
    if (!operand->is_output)
        statement_pass_in(statement, operand, operand->source);
}

// Operands at one address share its register.
static void statement_take_memory(Statement *statement, Operand *operand, Value address) {
    const IrInstruction *local = ir_at(statement->legalizer->builder.function, address);
    if (local->opcode == IR_FRAME && statement->target->names_locals &&
        statement->target->names_locals(statement->staging.constraints)) {
        operand->shown = (StatementOperand){STATEMENT_LOCAL, local->index, .value = (int32_t)local->bits};
        return;
    }
    operand->shown = (StatementOperand){STATEMENT_MEMORY, .type = statement->legalizer->module->pointer};
    operand->count = 1;
    for (const Operand *earlier = statement->operands; earlier < operand; earlier++)
        if (earlier->shown.kind == STATEMENT_MEMORY && earlier->is_indirect && operand->is_indirect &&
            earlier->source == operand->source)
            operand->pieces = earlier->pieces;
    if (!operand->pieces)
        operand->pieces = statement_new_piece(
            statement,
            (Piece){statement_general_registers(statement, operand->shown.type), .input = address});
}

static void statement_take_label(Statement *statement, Operand *operand, unsigned edge) {
    operand->shown = (StatementOperand){
        STATEMENT_TEXT, .text = text_format(statement->legalizer->arena, IR_STATEMENT_LABEL "_%u", edge)};
}

// Before LLVM 15, the labels of an asm goto are the addresses of its blocks.
static bool statement_take_block(Statement *statement, Operand *operand) {
    const IrFunction *source = statement->legalizer->source;
    const IrBlock *block = &source->blocks.items[statement->legalizer->block];
    const Constant *constant = value_is_constant(operand->source)
                                   ? module_constant(statement->legalizer->module, source, operand->source)
                                   : NULL;
    if (!constant || constant->kind != CONSTANT_BLOCK_ADDRESS || constant->global != source->global ||
        statement->call[1].opcode != IR_ASSEMBLY_JUMP || !strpbrk(operand->constraint, "Xi"))
        return false;
    for (uint32_t edge = 1; edge < block->edge_count; edge++) {
        if (source->edges.items[block->first_edge + edge].to == constant->block) {
            statement_take_label(statement, operand, edge);
            return true;
        }
    }
    return false;
}

static bool statement_is_in_range(const Statement *statement, const Choices *choices, int64_t number) {
    for (const ConstantRange *range = statement->target->ranges; range && range->letter; range++)
        if (strchr(choices->letters, range->letter) && number >= range->least && number <= range->most)
            return true;
    return false;
}

// For intrinsics, which repeat an immediate in each lane.
static Lowered statement_first_lane(Legalizer *legalizer, Lowered vector) {
    uint64_t bits = 0;
    if (type_lanes(vector.type) == 1)
        return lowered_member(legalizer, vector, 0);
    return vector_has_lanes(legalizer, vector.type) && vector_uniform_constant(legalizer, vector, &bits)
               ? lowered_number(legalizer, type_element(vector.type), bits)
               : vector;
}

// Where a letter for numbers is the only choice, the front end has checked the range.
static bool statement_take_constant(Statement *statement, Operand *operand, const Choices *choices) {
    Legalizer *legalizer = statement->legalizer;
    const Module *module = legalizer->module;
    Lowered value = lower_value(legalizer, operand->source);
    if (type_is_vector(value.type) && type_is_integer(value.type) && text_equal(operand->constraint, "n"))
        value = statement_first_lane(legalizer, value);
    if (!type_is_scalar_integer(value.type) || type_width(value.type) > 64)
        return false;
    bool takes_any = choices->takes_constant || (choices->has_other_letter && !choices->registers[0] &&
                                                 !choices->takes_memory && !choices->takes_address);
    const IrInstruction *low = ir_at(legalizer->builder.function, value.parts[0]),
                        *high = ir_at(legalizer->builder.function, value.parts[value.count - 1]);
    int64_t number = bits_sign_extend(low->bits | (value.count > 1 ? high->bits << 32 : 0),
                                      MAXIMUM(type_width(value.type), 2));
    if (low->opcode == IR_CONSTANT && high->opcode == IR_CONSTANT &&
        (takes_any || statement_is_in_range(statement, choices, number))) {
        operand->shown = (StatementOperand){STATEMENT_NUMBER, .type = value.type, .value = number};
        return true;
    }
    const Global *global = takes_any && low->opcode == IR_SYMBOL && value.count == 1 && !choices->registers[0]
                               ? &module->globals.items[low->index]
                               : NULL;
    if (!global || (!global->is_defined && global->linkage == LINKAGE_WEAK))
        return false;
    operand->shown =
        (StatementOperand){STATEMENT_TEXT, .text = number ? text_format(legalizer->arena, "%s%+lld",
                                                                        global->name, (long long)number)
                                                          : global->name};
    return true;
}

static void statement_take_input(Statement *statement, Operand *operand, const Choices *choices) {
    Legalizer *legalizer = statement->legalizer;
    if (statement_take_block(statement, operand) || statement_take_constant(statement, operand, choices))
        return;
    if (statement_take_registers(statement, operand, choices)) {
        statement_pass_in(statement, operand, operand->source);
    } else if (choices->takes_address && operand->type == legalizer->module->pointer) {
        statement_take_memory(statement, operand, lower_scalar(legalizer, operand->source));
    } else if (choices->takes_memory) {
        Value copy =
            lower_new_local(legalizer, type_size(legalizer->types, legalizer->failure, operand->type),
                            type_alignment(legalizer->types, legalizer->failure, operand->type));
        lower_store(legalizer, copy, lower_value(legalizer, operand->source));
        statement_take_memory(statement, operand, copy);
    } else {
        statement_refuse(statement, operand);
    }
}

// A result that instructions after the text make, when all inputs have been read.
static void statement_take_late_result(Statement *statement, Operand *operand, Type type) {
    operand->shown = (StatementOperand){STATEMENT_REGISTER, .type = type};
    operand->count = 1;
    operand->pieces = statement_new_piece(
        statement, (Piece){statement_general_registers(statement, type), .result_type = TYPE_I32});
}

static bool statement_is_flag(const Operand *operand) {
    return text_starts_with(operand->constraint, "{@cc");
}

static void statement_take(Statement *statement, Operand *operand) {
    if (operand->is_label) {
        statement_take_label(statement, operand, ++statement->label_count);
    } else if (operand->tie) {
        if (operand->tie->shown.kind != STATEMENT_REGISTER && !operand->tie->stage)
            statement_refuse(statement, operand);
        statement_pass_in(statement, operand->tie, operand->source);
    } else if (statement_is_stacked(statement, operand)) {
        statement_take_stacked(statement, operand);
    } else if (statement_is_flag(operand) && statement_is_result(operand) &&
               statement->target->set_by_condition) {
        statement_take_late_result(statement, operand, TYPE_I8);
    } else {
        Choices choices = statement_choices(statement, operand);
        if (operand->is_indirect && choices.takes_memory && !operand->type)
            statement_take_memory(statement, operand, lower_scalar(statement->legalizer, operand->source));
        else if (!operand->is_output && !operand->is_indirect)
            statement_take_input(statement, operand, &choices);
        else if (!statement_take_registers(statement, operand, &choices))
            statement_refuse(statement, operand);
    }
}

static bool statement_holds_both(const Piece *piece) {
    return piece->result_type && (piece->input || piece->is_early);
}

// Those with the least choice go first.
static Piece *statement_next_piece(Statement *statement) {
    Piece *best = NULL;
    int least = INT32_MAX;
    for (Piece *piece = statement->pieces; piece < statement->pieces + statement->piece_count; piece++) {
        int choice = 2 * __builtin_popcountll(piece->allowed) + !statement_holds_both(piece);
        if (!piece->is_placed && choice < least &&
            !(piece > statement->pieces && piece[-1].leads_pair && !piece[-1].is_placed))
            best = piece, least = choice;
    }
    return best;
}

// An input shares a register with an output only if it must. One that is named may be any that no other value
// has. Returns those that the statement uses.
static uint64_t statement_assign_registers(Statement *statement) {
    uint64_t read = 0, written = 0, early = 0;
    for (Piece *piece; (piece = statement_next_piece(statement));) {
        uint64_t taken = (piece->input ? read : 0) | (piece->result_type ? written : 0);
        if (!bits_is_single(piece->allowed))
            taken |= statement->clobbers | early | (piece->is_early ? read : 0);
        uint64_t choices = piece->allowed & ~taken & ~(piece->leads_pair ? taken >> 1 : 0);
        if (!choices)
            failure_unsupported(statement->legalizer->failure,
                                "inline assembly that needs more registers than are free");
        const uint64_t preferences[] = {~(read | written), statement->target->cheap_registers};
        for (size_t i = 0; i < COUNT_OF(preferences); i++)
            choices = choices & preferences[i] ? choices & preferences[i] : choices;
        uint64_t chosen = choices & -choices;
        piece->number = (uint8_t)bits_lowest(chosen);
        piece->is_placed = true;
        if (piece->leads_pair)
            piece[1].allowed = chosen << 1;
        read |= piece->input ? chosen : 0;
        written |= piece->result_type ? chosen : 0;
        early |= piece->is_early ? chosen : 0;
    }
    return read | written | statement->clobbers;
}

// Appends one of the target's instructions.
static const char *statement_append(const Statement *statement, const char *text, const char *instruction,
                                    const Operand *operand, const char *detail) {
    Arena *arena = statement->legalizer->arena;
    StatementOperand shown = operand->shown;
    return text_format(
        arena, "%s\n\t%s", text,
        text_replace(arena,
                     statement_fill_in(statement->legalizer, instruction, &(StatementOperands){&shown, 1, 1}),
                     "?", detail));
}

// Also numbers the operand after the last, for an asm goto.
static StatementOperands statement_show_operands(Statement *statement) {
    Operand *end = statement->operands + statement->operand_count;
    for (Operand *operand = statement->operands; operand <= end; operand++)
        operand->shown.number = operand->pieces ? operand->pieces->number : operand->shown.number;
    if (statement->staging_base) {
        statement->staging.base = statement->staging_base->number;
        statement->target->stage(statement->legalizer, &statement->staging);
    }
    StatementOperands shown = {0};
    for (const Operand *operand = statement->operands; operand < end; operand++)
        VECTOR_PUSH(statement->legalizer->arena, &shown, (operand->tie ? operand->tie : operand)->shown);
    return shown;
}

static const char *statement_text(Statement *statement, const char *source, const Operand *choice,
                                  uint32_t edges) {
    Arena *arena = statement->legalizer->arena;
    StatementOperands shown = statement_show_operands(statement);
    const char *text = statement_fill_in(statement->legalizer, source, &shown);
    for (const Operand *flag = statement->operands; flag < statement->operands + statement->operand_count;
         flag++) {
        if (!statement_is_flag(flag) || !statement_is_result(flag))
            continue;
        const char *condition = flag->constraint + strlen("{@cc");
        text = statement_append(statement, text, statement->target->set_by_condition, flag,
                                text_copy_range(arena, condition, strcspn(condition, "}")));
    }
    for (uint32_t edge = 0; edge < edges; edge++) {
        text = statement_append(statement, text_format(arena, "%s\n" IR_STATEMENT_LABEL "_%u:", text, edge),
                                statement->target->set_number, choice, text_format(arena, "%u", edge));
        text = statement_append(statement, text, statement->target->jump, choice, IR_STATEMENT_LABEL "_end");
    }
    if (edges)
        text = text_format(arena, "%s\n" IR_STATEMENT_LABEL "_end:", text);
    const Staging *staging = &statement->staging;
    return statement->staging_base ? text_format(arena, "%s%s\n%s", staging->before, text, staging->after)
                                   : text;
}

// A spare register stands in for one that the function may need, and changes places with it around the text.
// If there is none, selection finds out whether that matters.
static const char *statement_spare_reserved(Statement *statement, const char *text, uint64_t used) {
    Legalizer *legalizer = statement->legalizer;
    const AssemblyTarget *target = statement->target;
    Type pointer = legalizer->module->pointer;
    uint64_t reserved = target->reserved_registers ? target->reserved_registers(legalizer->module) & used : 0;
    BITS_EACH (number, reserved) {
        uint64_t free = statement_general_registers(statement, pointer) & ~used;
        if (!free)
            break;
        unsigned spare = bits_lowest(free);
        used |= (uint64_t)1 << spare;
        if (statement->clobbers >> number & 1)
            statement->clobbers ^= (uint64_t)1 << number | (uint64_t)1 << spare;
        for (Piece *piece = statement->pieces; piece < statement->pieces + statement->piece_count; piece++)
            piece->number = piece->number == number ? (uint8_t)spare : piece->number;
        StatementOperand pair[] = {{STATEMENT_REGISTER, number, .type = pointer},
                                   {STATEMENT_REGISTER, spare, .type = pointer}};
        const char *exchange =
            statement_fill_in(legalizer, target->exchange, &(StatementOperands){pair, 2, 2});
        text = text_format(legalizer->arena, "%s\n\t%s\n\t%s", exchange, text, exchange);
    }
    return text;
}

// Such a function is never copied in part, since the text may define labels.
static void statement_build(Statement *statement, const char *text) {
    Legalizer *legalizer = statement->legalizer;
    IrFunction *function = legalizer->builder.function;
    Piece *end = statement->pieces + statement->piece_count;
    uint8_t *registers = ARENA_ARRAY(legalizer->arena, uint8_t, (size_t)statement->piece_count * 2);
    IrStatement built = {text, 0, registers, statement->clobbers};
    IrInstruction instruction = {.opcode = IR_STATEMENT,
                                 .index = (uint32_t)function->statements.count,
                                 .list = ARENA_ARRAY(legalizer->arena, Value, statement->piece_count)};
    for (const Piece *piece = statement->pieces; piece < end; piece++) {
        instruction.type = instruction.type ? instruction.type : piece->result_type;
        if (piece->result_type)
            registers[built.result_count++] = piece->number;
    }
    for (const Piece *piece = statement->pieces; piece < end; piece++) {
        if (piece->input) {
            registers[built.result_count + instruction.count] = piece->number;
            instruction.list[instruction.count++] = piece->input;
        }
    }
    VECTOR_PUSH(legalizer->arena, &function->statements, built);
    function->signature.flags |= IR_FUNCTION_UNIQUE_CALLS;
    Value first = build_instruction(&legalizer->builder, instruction), previous = VALUE_NONE;
    for (Piece *piece = statement->pieces; piece < end; piece++)
        if (piece->result_type)
            previous = piece->result =
                previous ? build_result(&legalizer->builder, first, piece->result_type) : first;
}

static Lowered statement_collect(Statement *statement, unsigned result_count) {
    Legalizer *legalizer = statement->legalizer;
    Lowered *results = ARENA_ARRAY(legalizer->arena, Lowered, result_count + 1), *next = results;
    for (const Operand *operand = statement->operands;
         operand < statement->operands + statement->operand_count; operand++) {
        if (!operand->is_output || (operand->shown.kind != STATEMENT_REGISTER && !operand->stage))
            continue;
        Lowered value = operand->stage ? lower_load(legalizer, operand->type, operand->stage, 0)
                                       : lowered_new(legalizer, operand->shown.type);
        for (unsigned i = 0; !operand->stage && i < operand->count; i++)
            value.parts[i] = operand->pieces[i].result;
        value = assembly_reinterpret(legalizer, value, operand->type);
        if (operand->is_indirect)
            lower_store(legalizer, lower_scalar(legalizer, operand->source), value);
        else
            *next++ = value;
    }
    return result_count > 1 ? lowered_from_members(legalizer, statement->call->type, results) : results[0];
}

Lowered statement_lower(Legalizer *legalizer, const IrInstruction *call, const InlineAssembly *assembly) {
    if (legalizer->module->options.has_sandbox_abi) {
        const char *first = text_trim(legalizer->arena, assembly->text);
        failure_unsupported(legalizer->failure, "inline assembly with instructions ('%.*s') in the sandbox",
                            (int)MINIMUM(strcspn(first, "\n"), 40), first);
    }
    if (assembly->has_other_dialect)
        failure_unsupported(legalizer->failure, "inline assembly in Intel's dialect");
    Statement *statement = ARENA_NEW(legalizer->arena, Statement);
    statement->legalizer = legalizer;
    statement->target = legalizer->shared->target->assembly;
    statement->call = call;
    statement->staging.constraints = assembly->constraints;
    unsigned result_count = statement_read_constraints(statement, assembly->constraints);
    for (unsigned i = 0; i < statement->operand_count; i++)
        statement_take(statement, &statement->operands[i]);
    uint32_t edges =
        call[1].opcode == IR_ASSEMBLY_JUMP ? legalizer->source->blocks.items[legalizer->block].edge_count : 0;
    if (statement->label_count && statement->label_count >= edges)
        failure_invalid(legalizer->failure, "inline assembly has more labels than edges");
    Operand *choice = &statement->operands[statement->operand_count];
    if (edges)
        statement_take_late_result(statement, choice, TYPE_I32);
    uint64_t used = statement_assign_registers(statement);
    const char *text = statement_text(statement, assembly->text, choice, edges);
    statement_build(statement, statement_spare_reserved(statement, text, used));
    legalizer->chosen_edge = edges ? choice->pieces->result : VALUE_NONE;
    return statement_collect(statement, result_count);
}
