// Redshift's own system views, with its columns in its order. It has Iceberg tables among the external ones, so here
// those are all the tables.

#include <array>

#include "engine/system/definitions.h"

namespace frazil::engine {
namespace {

// clang-format off
constexpr auto kRedshiftViews = std::to_array<SystemView>({
    {"pg_table_def", R"(
      SELECT schema_name AS schemaname, name AS tablename, column_name AS "column",
        format_type(type_id, modifier) AS "type", 'none' AS encoding, false AS distkey, 0 AS sortkey,
        NOT is_nullable AS "notnull"
      FROM pg_catalog.frazil_column_list WHERE pg_table_is_visible(id))"},
    {"svv_all_columns", R"(
      SELECT table_catalog AS database_name, table_schema AS schema_name, table_name, column_name, ordinal_position,
        column_default, is_nullable, data_type, character_maximum_length, numeric_precision, numeric_scale, remarks
      FROM pg_catalog.svv_columns)"},
    {"svv_all_schemas", R"(
      SELECT current_database() AS database_name, name AS schema_name, 10 AS schema_owner,
        if(is_external, 'external', 'local') AS schema_type, NULL::text AS schema_acl,
        nullif(source, '') AS source_database, NULL::text AS schema_option
      FROM pg_catalog.frazil_schema_list)"},
    {"svv_all_tables", R"(
      SELECT table_catalog AS database_name, table_schema AS schema_name, table_name,
        replace(table_type, 'BASE ', '') AS table_type, NULL::text AS table_acl, remarks
      FROM pg_catalog.svv_tables)"},
    {"svv_columns", R"(
      SELECT current_database() AS table_catalog, schema_name AS table_schema, name AS table_name, column_name,
        place AS ordinal_position, default_sql AS column_default, if(is_nullable, 'YES', 'NO') AS is_nullable, data_type,
        NULL::int AS character_maximum_length, digits AS numeric_precision,
        CASE WHEN pg_type = 'numeric' THEN 10 WHEN digits IS NOT NULL THEN 2 END AS numeric_precision_radix,
        scale AS numeric_scale, CASE WHEN pg_type = 'date' THEN 0 WHEN pg_type LIKE 'time%' THEN 6 END AS datetime_precision,
        NULL::text AS interval_type, NULL::text AS interval_precision, NULL::text AS character_set_catalog,
        NULL::text AS character_set_schema, NULL::text AS character_set_name, NULL::text AS collation_catalog,
        NULL::text AS collation_schema, NULL::text AS collation_name, NULL::text AS domain_name, remarks
      FROM pg_catalog.frazil_column_list)"},
    {"svv_external_columns", R"(
      SELECT current_database() AS redshift_database_name, schema_name AS schemaname, name AS tablename, column_name AS columnname,
        external_type, place AS columnnum, partition_key AS part_key, is_nullable::text AS is_nullable
      FROM pg_catalog.frazil_column_list WHERE NOT is_view AND NOT is_temp)"},
    {"svv_external_schemas", R"(
      SELECT id AS esoid, 1::int2 AS eskind, name AS schemaname, 10 AS esowner, source AS databasename,
        json_merge_patch('{}', json_object('IAM_ROLE', nullif(iam_role, ''), 'REGION', nullif(region, '')))::text AS esoptions
      FROM pg_catalog.frazil_schema_list WHERE is_external)"},
    {"svv_external_tables", R"(
      SELECT current_database() AS redshift_database_name, schema_name AS schemaname, name AS tablename, 'TABLE' AS tabletype,
        frazil_relation(id).location AS location, NULL::text AS input_format, NULL::text AS output_format,
        NULL::text AS serialization_lib, NULL::text AS serde_parameters, 0 AS compressed,
        json_object('table_type', 'ICEBERG', 'metadata_location', frazil_relation(id).metadata_location)::text AS parameters
      FROM pg_catalog.frazil_relation_list WHERE NOT is_view AND NOT is_temp)"},
    {"svv_redshift_databases", R"(
      SELECT current_database() AS database_name, 10 AS database_owner, 'local' AS database_type, NULL::text AS database_acl,
        NULL::text AS database_options, 'Snapshot Isolation' AS database_isolation_level)"},
    {"svv_tables", R"(
      SELECT current_database() AS table_catalog, schema_name AS table_schema, name AS table_name,
        CASE WHEN is_view THEN 'VIEW' WHEN is_temp THEN 'LOCAL TEMPORARY' WHEN is_external THEN 'EXTERNAL TABLE'
          ELSE 'BASE TABLE' END AS table_type,
        frazil_relation(id).remarks AS remarks
      FROM pg_catalog.frazil_relation_list)"},
});

constexpr auto kRedshiftMacros = std::to_array<SystemMacro>({
    {"format_encoding", "(id) AS 'none'"},
    // Tools add these rows to those of pg_attribute, which here has the columns of every view already.
    {"pg_get_late_binding_view_cols", R"(() AS TABLE SELECT '' AS view_schema, '' AS view_name, '' AS col_name,
      '' AS col_type, 0 AS col_num WHERE false)"},
});
// clang-format on

}  // namespace

SystemDefinitions redshift_definitions() {
  return {.schema = "pg_catalog", .views = kRedshiftViews, .macros = kRedshiftMacros};
}

}  // namespace frazil::engine
