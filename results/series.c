// Results lie in order of run, so series are gathered by reading the same sheet of every run.
#include "results/series.h"

SeriesReader *series_begin(Store *store, Arena *arena, const Track *track, size_t first, size_t count) {
    SeriesReader *reader = ARENA_NEW(arena, SeriesReader);
    reader->track = track;
    reader->first = first;
    reader->count = count;
    reader->numbers = ARENA_ARRAY(arena, int64_t, count);
    reader->points = ARENA_ARRAY(arena, Point, count * STRIP_LENGTH);
    for (size_t i = 0; i < count; i++)
        reader->numbers[i] = -1;
    sheet_begin(&reader->sheet, store, DATABASE_MAIN);
    return reader;
}

static bool series_seek_run(SeriesReader *reader, size_t index, int64_t number) {
    const Track *track = reader->track;
    return sheet_seek(&reader->sheet, track->runs.items[reader->first + index]->id, track->step.id, number);
}

int64_t series_seek(SeriesReader *reader, int64_t number) {
    int64_t lowest = SERIES_END;
    for (size_t i = 0; i < reader->count && lowest > number; i++) {
        if (reader->numbers[i] < number)
            reader->numbers[i] = series_seek_run(reader, i, number) ? reader->sheet.number : SERIES_END;
        lowest = MINIMUM(lowest, reader->numbers[i]);
    }
    return lowest;
}

void series_read(SeriesReader *reader, int64_t number) {
    for (size_t i = 0; i < reader->count; i++) {
        if (reader->numbers[i] <= number)
            reader->numbers[i] = series_seek_run(reader, i, number) ? reader->sheet.number : SERIES_END;
        if (reader->numbers[i] == number)
            points_read_sheet(&reader->sheet, POINTS_FRESH, reader->points + i, reader->count);
        else
            for (size_t slot = 0; slot < STRIP_LENGTH; slot++)
                reader->points[slot * reader->count + i] = (Point){0};
    }
}
