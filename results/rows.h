// Private to results/: any run's results as rows, for our own SQL, whether the run is packed or not.
#ifndef RESULTS_ROWS_H
#define RESULTS_ROWS_H

#include "results/database.h"

// Gives the connection the tables `main_results` and `source_results`, one for each DatabaseSchema. They have
// the columns run_id, configuration_id, test_id and FIELDS_OF_ROW. A query must fix run_id.
void rows_register(Store *store);

#endif
