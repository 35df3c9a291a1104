// As much of PostgreSQL's catalog as psql, pgJDBC and SQLAlchemy read. Nothing has an owner, so the session's user
// stands in as the owner of all.

#include <array>

#include "engine/system/definitions.h"

namespace frazil::engine {
namespace {

// clang-format off
constexpr auto kPostgresViews = std::to_array<SystemView>({
    {"frazil_schema_list", "SELECT unnest(frazil_schemas(), recursive := true)"},
    {"frazil_relation_list", "SELECT unnest(frazil_relations(), recursive := true)"},
    // A filter on the relation is applied before its columns are read.
    {"frazil_column_list", "SELECT *, unnest(frazil_columns(id), recursive := true) FROM pg_catalog.frazil_relation_list"},

    {"pg_am", "SELECT 2::oid AS oid, 'iceberg' AS amname, 't' AS amtype, false AS amcanorder"},
    {"pg_attrdef", R"(
      SELECT id * 65536 + place AS oid, id AS adrelid, place::int2 AS adnum, default_sql AS adbin, default_sql AS adsrc
      FROM pg_catalog.frazil_column_list WHERE default_sql IS NOT NULL)"},
    {"pg_attribute", R"(
      SELECT id AS attrelid, column_name AS attname, type_id AS atttypid, type_length::int2 AS attlen,
        place::int2 AS attnum, modifier AS atttypmod, 0 AS attndims, 'p' AS attstorage, '' AS attcompression,
        NOT is_nullable AS attnotnull, default_sql IS NOT NULL AS atthasdef, '' AS attidentity, '' AS attgenerated,
        false AS attisdropped, true AS attislocal, 0 AS attinhcount, -1 AS attstattarget, 0::oid AS attcollation,
        NULL::text[] AS attacl, NULL::text[] AS attoptions, NULL::text[] AS attfdwoptions,
        false AS attisdistkey, 0 AS attsortkeyord, 0::int2 AS attencodingtype
      FROM pg_catalog.frazil_column_list)"},
    {"pg_class", R"(
      SELECT id AS oid, name AS relname, schema_id AS relnamespace, 0::oid AS reltype, 0::oid AS reloftype,
        10::oid AS relowner, if(is_view OR is_temp, 0, 2)::oid AS relam, 0::oid AS relfilenode, 0::oid AS reltablespace,
        0 AS relpages, -1::real AS reltuples, 0::oid AS reltoastrelid, false AS relhasindex, false AS relisshared,
        if(is_temp, 't', 'p') AS relpersistence, if(is_view, 'v', 'r') AS relkind,
        len(frazil_columns(id))::int2 AS relnatts, 0::int2 AS relchecks, false AS relhasoids, false AS relhasrules,
        false AS relhastriggers, false AS relhassubclass, false AS relrowsecurity, false AS relforcerowsecurity,
        true AS relispopulated, 'd' AS relreplident, false AS relispartition, NULL::text[] AS relacl,
        NULL::text[] AS reloptions, NULL::text AS relpartbound, 0::int2 AS reldiststyle
      FROM pg_catalog.frazil_relation_list)"},
    {"pg_database", R"(
      SELECT database_oid AS oid, database_name AS datname, 10::oid AS datdba, 6 AS encoding, 'c' AS datlocprovider,
        false AS datistemplate, true AS datallowconn, -1 AS datconnlimit, 0::oid AS dattablespace, 'C' AS datcollate,
        'C' AS datctype, NULL::text AS daticulocale, NULL::text AS datlocale, NULL::text AS daticurules,
        NULL::text[] AS datacl
      FROM duckdb_databases() WHERE NOT internal)"},
    {"pg_description", R"(
      FROM (SELECT id AS objoid, 1259::oid AS classoid, 0 AS objsubid, frazil_relation(id).remarks AS description
            FROM pg_catalog.frazil_relation_list
            UNION ALL SELECT id, 1259, place, remarks FROM pg_catalog.frazil_column_list)
      WHERE description IS NOT NULL)"},
    {"pg_namespace", R"(
      SELECT id AS oid, name AS nspname, 10::oid AS nspowner, NULL::text[] AS nspacl FROM pg_catalog.frazil_schema_list)"},
    {"pg_roles", R"(
      SELECT 10::oid AS oid, current_user AS rolname, false AS rolsuper, true AS rolinherit, false AS rolcreaterole,
        false AS rolcreatedb, true AS rolcanlogin, false AS rolreplication, -1 AS rolconnlimit,
        NULL::timestamptz AS rolvaliduntil, false AS rolbypassrls, NULL::text[] AS rolconfig)"},
    {"pg_settings", "SELECT unnest(frazil_settings(), recursive := true)"},
    {"pg_tables", R"(
      SELECT schema_name AS schemaname, name AS tablename, current_user AS tableowner, NULL::text AS "tablespace",
        false AS hasindexes, false AS hasrules, false AS hastriggers, false AS rowsecurity
      FROM pg_catalog.frazil_relation_list WHERE NOT is_view)"},
    {"pg_type", R"(
      SELECT id AS oid, name AS typname, 11::oid AS typnamespace, 10::oid AS typowner, length::int2 AS typlen,
        length IN (1, 2, 4, 8) AS typbyval, 'b' AS typtype, category AS typcategory, true AS typisdefined,
        ',' AS typdelim, 0::oid AS typrelid, element_id AS typelem, array_id AS typarray,
        'pg_catalog.' || if(category = 'A', 'array_', name) || 'in' AS typinput, false AS typnotnull,
        0::oid AS typbasetype, -1 AS typtypmod, 0 AS typndims, 0::oid AS typcollation, NULL::text AS typdefault,
        NULL::text[] AS typacl
      FROM (SELECT unnest(frazil_types(), recursive := true)))"},
    {"pg_user", R"(
      SELECT current_user AS usename, 10::oid AS usesysid, false AS usecreatedb, false AS usesuper,
        NULL::timestamptz AS valuntil, NULL::text[] AS useconfig)"},
    {"pg_views", R"(
      SELECT schema_name AS schemaname, name AS viewname, current_user AS viewowner,
        frazil_relation(id).view_sql AS definition
      FROM pg_catalog.frazil_relation_list WHERE is_view)"},
});

constexpr auto kPostgresEmptyViews = std::to_array<EmptyView>({
    {"pg_auth_members", "roleid oid, member oid, grantor oid, admin_option bool"},
    {"pg_collation", "oid oid, collname text, collnamespace oid"},
    {"pg_constraint", R"(oid oid, conname text, connamespace oid, contype text, condeferrable bool, condeferred bool,
      convalidated bool, conrelid oid, contypid oid, conindid oid, conparentid oid, confrelid oid, confupdtype text,
      confdeltype text, confmatchtype text, conislocal bool, conkey int2[], confkey int2[], conbin text)"},
    {"pg_depend", "classid oid, objid oid, objsubid int, refclassid oid, refobjid oid, refobjsubid int, deptype text"},
    {"pg_enum", "oid oid, enumtypid oid, enumsortorder real, enumlabel text"},
    {"pg_extension", "oid oid, extname text, extowner oid, extnamespace oid, extversion text"},
    {"pg_index", R"(indexrelid oid, indrelid oid, indnatts int2, indnkeyatts int2, indisunique bool,
      indnullsnotdistinct bool, indisprimary bool, indisexclusion bool, indisclustered bool, indisvalid bool,
      indisreplident bool, indkey int2[], indcollation oid[], indclass oid[], indoption int2[], indexprs text,
      indpred text)"},
    {"pg_indexes", "schemaname text, tablename text, indexname text, indexdef text"},
    {"pg_inherits", "inhrelid oid, inhparent oid, inhseqno int, inhdetachpending bool"},
    {"pg_matviews", "schemaname text, matviewname text, matviewowner text, ispopulated bool, definition text"},
    {"pg_opclass", "oid oid, opcmethod oid, opcname text, opcdefault bool"},
    {"pg_policy", R"(oid oid, polname text, polrelid oid, polcmd text, polpermissive bool, polroles oid[], polqual text,
      polwithcheck text)"},
    {"pg_proc", R"(oid oid, proname text, pronamespace oid, proowner oid, prolang oid, prokind text, proisagg bool,
      proretset bool, prorettype oid, proargtypes oid[], proallargtypes oid[], proargmodes text[], proargnames text[],
      prosrc text)"},
    {"pg_publication", "oid oid, pubname text, puballtables bool"},
    {"pg_publication_namespace", "oid oid, pnpubid oid, pnnspid oid"},
    {"pg_publication_rel", "oid oid, prpubid oid, prrelid oid, prqual text, prattrs int2[]"},
    {"pg_range", "rngtypid oid, rngsubtype oid, rngmultitypid oid"},
    {"pg_rewrite", "oid oid, rulename text, ev_class oid, ev_type text, ev_enabled text"},
    {"pg_sequence", R"(seqrelid oid, seqtypid oid, seqstart int8, seqincrement int8, seqmax int8, seqmin int8,
      seqcache int8, seqcycle bool)"},
    {"pg_shdescription", "objoid oid, classoid oid, description text"},
    {"pg_statistic_ext", "oid oid, stxrelid oid, stxname text, stxnamespace oid, stxstattarget int, stxkind text[]"},
    {"pg_tablespace", "oid oid, spcname text, spcowner oid"},
    {"pg_trigger", "oid oid, tgrelid oid, tgname text, tgfoid oid, tgenabled text, tgisinternal bool, tgconstraint oid"},
});

// DuckDB has more, such as `has_table_privilege`, and they stay.
constexpr auto kPostgresMacros = std::to_array<SystemMacro>({
    {"array_upper", "(items, dimension) AS nullif(len(items), 0)::int"},
    {"col_description", "(id, place) AS frazil_columns(id::oid)[place].remarks"},
    {"current_database", "() AS TABLE SELECT current_database() AS current_database"},
    {"has_type_privilege", "(id, privilege) AS true"},
    {"obj_description", "(id) AS frazil_relation(id::oid).remarks,"
                        "(id, class) AS if(class = 'pg_class', frazil_relation(id::oid).remarks, NULL)"},
    {"pg_encoding_to_char", "(id) AS if(id = 6, 'UTF8', '')"},
    {"pg_get_constraintdef", "(id) AS NULL::text, (id, pretty) AS NULL::text"},
    {"pg_get_expr", "(expression, id) AS expression, (expression, id, pretty) AS expression"},
    {"pg_get_function_arguments", "(id) AS NULL::text"},
    {"pg_get_function_result", "(id) AS NULL::text"},
    {"pg_get_indexdef", "(id) AS NULL::text, (id, place, pretty) AS NULL::text"},
    {"pg_get_keywords", "() AS TABLE SELECT keyword_name AS word, keyword_category AS catdesc FROM duckdb_keywords()"},
    {"pg_get_ruledef", "(id) AS NULL::text, (id, pretty) AS NULL::text"},
    {"pg_get_serial_sequence", "(relation, attribute) AS NULL::text"},
    {"pg_get_statisticsobjdef_columns", "(id) AS NULL::text"},
    {"pg_get_userbyid", "(id) AS current_user"},
    {"pg_get_viewdef", "(id) AS frazil_relation(id::regclass::oid).view_sql,"
                       "(id, pretty) AS frazil_relation(id::regclass::oid).view_sql"},
    {"pg_is_in_recovery", "() AS false"},
    {"pg_relation_is_publishable", "(id) AS false"},
    {"pg_relation_size", "(id) AS frazil_relation(id::regclass::oid).bytes"},
    {"pg_table_size", "(id) AS pg_relation_size(id)"},
    {"pg_total_relation_size", "(id) AS pg_relation_size(id)"},
});
// clang-format on

}  // namespace

SystemDefinitions postgres_definitions() {
  return {"pg_catalog", kPostgresViews, kPostgresEmptyViews, kPostgresMacros};
}

}  // namespace frazil::engine
