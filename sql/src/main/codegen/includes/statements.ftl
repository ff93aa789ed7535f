SqlStatement wholeStatement(Tokens source) : { SqlStatement s; }
{
    s = statement(source) ( <SEMICOLON> )* <EOF> { return s; }
}

SqlNode wholeExpression() : { SqlNode e; }
{
    e = expr() <EOF> { return e; }
}

SqlStatement statement(Tokens source) : { SqlStatement s; String name; Target table; SqlStatement.Query query; }
{
    (
        ${w("EXPLAIN")} s = explain(source)
    |   ${w("COPY INTO")} s = copyInto()
    |   ${w("COPY")} s = copy(source)
    |   ${w("SET")} s = assign()
    |   ${w("RESET")} name = settingName() { s = new SqlStatement.Assign(name, null); }
    |   ${w("CREATE")} s = create(source)
    |   ${w("DROP")} s = drop()
    |   ${w("INSERT")} s = insert(source)
    |   ${w("SHOW")} s = show(source)
    |   ( ${w("DESCRIBE")} | ${w("DESC")} ) s = describe(source)
    |   ${w("REFRESH")} indexesOn() table = target() { s = new SqlStatement.RefreshIndexes(table); }
    |   ${w("OPTIMIZE")} s = optimize(source)
    |   ${w("CACHE")} query = queryOrTable(source) { s = new SqlStatement.Cache(query); }
    |   ${w("CLEAR CACHE")} { s = new SqlStatement.ClearCache(); }
    |   ${w("ATTACH")} s = attach()
    |   ${w("DETACH")} [ ${w("DATABASE")} ] name = name() { s = new SqlStatement.Detach(name); }
    |   LOOKAHEAD({isOtherStatement(getToken(1))}) <IDENTIFIER>
        { s = null; refuse(token, "The " + token.image.toUpperCase(Locale.ROOT) + " statement"); }
    |   s = queryStatement(source)
    )
    { return s; }
}

SqlStatement.Query queryStatement(Tokens source) : { Token first = getToken(1); SqlNode tree; }
{
    tree = query() { return source.query(first, token, tree); }
}

/** A query, or a table that stands for all its rows. */
SqlStatement.Query queryOrTable(Tokens source) :
{ Token first = getToken(1); SqlStatement.Query query; SqlNode table; }
{
    LOOKAHEAD({startsQuery(getToken(1))}) query = queryStatement(source) { return query; }
|   [ ${w("TABLE")} ] table = namedTable() { return source.query(first, token, selectAll(table)); }
}

Target target() : { List<String> name; String path; }
{
    [ LOOKAHEAD({at(getToken(1), "TABLE") && isNameOrText(getToken(2))}) <IDENTIFIER> ]
    (
        path = text() { return new Target(Collections.<String>emptyList(), path); }
    |   name = dottedName() { return new Target(name, null); }
    )
}

SqlStatement explain(Tokens source) :
{ boolean analyze = false; boolean json = false; SqlStatement.Query query; }
{
    [
        ${w("ANALYZE")} { analyze = true; }
    |   LOOKAHEAD({getToken(1).kind == LPAREN && !startsQuery(getToken(2))}) <LPAREN>
        (
            ( ${w("ANALYZE")} { analyze = true; } [ <TRUE> | <FALSE> { analyze = false; } ]
            | ${w("FORMAT")} ( ${w("JSON")} { json = true; } | ${w("TEXT")} ) )
            [ <COMMA> ]
        )+
        <RPAREN>
    ]
    query = queryStatement(source) { return new SqlStatement.Explain(query, analyze, json); }
}

SqlStatement copy(Tokens source) : { Token first = getToken(2); SqlStatement rows; String path; Map<String, List<String>> optionMap; }
{
    ( <LPAREN> rows = statement(source) <RPAREN> | rows = queryOrTable(source) )
    [ <FROM> { refuse(token, "COPY FROM"); } ]
    ${w("TO")} path = text() [ <WITH> ] optionMap = optionList()
    { return new SqlStatement.Copy(reading(rows, first), path, optionMap); }
}

SqlStatement copyInto() : { Target table; String path; String format; Map<String, List<String>> optionMap; }
{
    table = target() <FROM> path = text() ${w("FILEFORMAT")} [ <EQ> ] format = nameOrText()
    [ ${w("FORMAT_OPTIONS")} ] optionMap = optionList()
    { return new SqlStatement.CopyInto(table, path, format, optionMap); }
}

Map<String, List<String>> optionList() :
{ Map<String, List<String>> optionMap = new LinkedHashMap<String, List<String>>(); }
{
    [ <LPAREN> option(optionMap) ( <COMMA> option(optionMap) )* <RPAREN> ] { return optionMap; }
}

void option(Map<String, List<String>> optionMap) :
{ Token start = getToken(1); String name; List<String> values = Collections.<String>emptyList(); }
{
    ( name = nameOrText() | <NULL> { name = token.image; } ) [ <EQ> ] [ values = values() ]
    { putOption(optionMap, name, values, start); }
}

List<String> values() : { List<String> values = new ArrayList<String>(); }
{
    (
        <LPAREN> [ value(values) ( <COMMA> value(values) )* ] <RPAREN>
    |   <LBRACKET> [ value(values) ( <COMMA> value(values) )* ] <RBRACKET>
    |   value(values)
    )
    { return values; }
}

void value(List<String> values) : { String s = ""; List<String> path; }
{
    (
        s = text()
    |   path = dottedName() { s = String.join(".", path); }
    |   ( <TRUE> | <FALSE> | <ALL> | <ON> ) { s = token.image.toLowerCase(Locale.ROOT); }
    |   [ <MINUS> { s = "-"; } ]
        ( <UNSIGNED_INTEGER_LITERAL> | <DECIMAL_NUMERIC_LITERAL> | <APPROX_NUMERIC_LITERAL> )
        { s += token.image; } [ <IDENTIFIER> { s += token.image; } ]
    )
    { values.add(s); }
}

String settingName() : { List<String> name; }
{
    [ ${w("SESSION")} ]
    ( ${w("TIME ZONE")} { return "time_zone"; } | name = dottedName() { return String.join(".", name); } )
}

SqlStatement assign() : { String name; List<String> values; }
{
    name = settingName() [ <EQ> | ${w("TO")} ]
    (
        ${w("DEFAULT")} { return new SqlStatement.Assign(name, null); }
    |   values = values() ( <COMMA> value(values) )*
        { return new SqlStatement.Assign(name, String.join(",", values)); }
    )
}

SqlStatement create(Tokens source) :
{
    IfExists ifExists = IfExists.FAIL; boolean temporary = false; List<String> name; SqlStatement s; SqlStatement.Query query;
    List<String> columns = Collections.<String>emptyList(); String kind; Target table;
    List<IndexColumn> indexed; Map<String, List<String>> shared = Collections.emptyMap();
}
{
    [ <OR> ${w("REPLACE")} { ifExists = IfExists.REPLACE; } ]
    [ ( ${w("TEMP")} | ${w("TEMPORARY")} ) { temporary = true; } | ${w("EXTERNAL")} ]
    (
        ${w("VIEW")} [ ${w("IF NOT EXISTS")} { ifExists = IfExists.IGNORE; } ]
        name = dottedName() [ columns = nameList() ] <AS> query = queryStatement(source)
        { return new SqlStatement.CreateView(name, columns, query, ifExists, temporary); }
    |   ${w("TABLE")} [ ${w("IF NOT EXISTS")} { ifExists = IfExists.IGNORE; } ]
        { if (temporary) { refuse(token, "A temporary table (unlike CREATE TEMP VIEW)"); } }
        s = createTable(source, ifExists) { return s; }
    |   kind = indexKind("CREATE") [ ${w("IF NOT EXISTS")} ] <ON> table = target()
        (
            ${w("FOR COLUMNS")} indexed = indexColumns()
        |   { indexed = Collections.singletonList(new IndexColumn(Collections.<String>emptyList(), shared)); }
        )
        [ ${w("OPTIONS")} shared = optionList() ]
        { return new SqlStatement.CreateIndex(kind, table, withOptions(indexed, shared)); }
    )
}

SqlStatement createTable(Tokens source, IfExists ifExists) :
{
    Target table; List<StoredField> columns = new ArrayList<StoredField>(); String format = "delta";
    String location = null; List<String> partitionBy = Collections.<String>emptyList();
    Map<String, String> properties = new LinkedHashMap<String, String>();
    SqlStatement.Query query = null;
}
{
    table = target() [ <LPAREN> column(columns) ( <COMMA> column(columns) )* <RPAREN> ]
    (
        <USING> format = name()
    |   ( ${w("PARTITIONED BY")} | ${w("PARTITION BY")} ) partitionBy = nameList()
    |   ${w("LOCATION")} location = text()
    |   ${w("TBLPROPERTIES (")} property(properties) ( <COMMA> property(properties) )* <RPAREN>
    )*
    [
        <AS> query = queryStatement(source)
    ]
    {
        return new SqlStatement.CreateTable(table, columns, format.toLowerCase(Locale.ROOT),
            location, partitionBy, properties, query, ifExists);
    }
}

void column(List<StoredField> columns) :
{ Field field; TextLengths lengths = new TextLengths(); boolean nullable = true; }
{
    field = field(lengths) [ [ <NOT> { nullable = false; } ] <NULL> ]
    { columns.add(lengths.declare(field, nullable)); }
    [ <IDENTIFIER> { refuse(token, upper(token) + " in a column's definition"); } ]
}

void property(Map<String, String> properties) : { List<String> pair = new ArrayList<String>(); }
{
    value(pair) [ <EQ> ] value(pair) { properties.put(pair.get(0), pair.get(1)); }
}

String indexKind(String verb) : { Token kind; }
{
    kind = <IDENTIFIER>
    { if (!at(getToken(1), "INDEX")) { refuseObject(verb, kind); } }
    <IDENTIFIER> { return kind.image.toLowerCase(Locale.ROOT); }
}

List<IndexColumn> indexColumns() : { List<IndexColumn> columns = new ArrayList<IndexColumn>(); }
{
    <LPAREN> indexColumn(columns) ( <COMMA> indexColumn(columns) )* <RPAREN> { return columns; }
}

void indexColumn(List<IndexColumn> columns) :
{ List<String> path; Map<String, List<String>> optionMap = Collections.emptyMap(); }
{
    ( ${w("LOWER (")} path = columnPath() <RPAREN> | path = columnPath() )
    [ ${w("OPTIONS")} optionMap = optionList() ]
    { columns.add(new IndexColumn(path, optionMap)); }
}

void indexesOn() : {}
{
    ( ${w("INDEXES")} | ${w("INDEX")} ) ( <ON> | <FROM> | <IN> )
}

SqlStatement drop() :
{
    boolean ifExists = false; List<String> name; String kind; Target table;
    List<IndexColumn> columns = Collections.<IndexColumn>emptyList();
}
{
    ( ${w("TABLE")} | ${w("VIEW")} ) [ ${w("IF EXISTS")} { ifExists = true; } ] name = dottedName()
    { return new SqlStatement.Drop(name, ifExists); }
|   kind = indexKind("DROP") [ ${w("IF EXISTS")} { ifExists = true; } ] <ON> table = target()
    [ ${w("FOR COLUMNS")} columns = indexColumns() ]
    { return new SqlStatement.DropIndex(kind, table, columns, ifExists); }
}

SqlStatement insert(Tokens source) :
{
    boolean overwrite = false; boolean byName = false; Target table; SqlStatement.Query query;
    List<String> columns = Collections.<String>emptyList();
}
{
    ( ${w("INTO")} | ${w("OVERWRITE")} { overwrite = true; } ) table = target()
    [
        ${w("BY NAME")} { byName = true; }
    |   LOOKAHEAD({getToken(1).kind == LPAREN && !startsQuery(getToken(1))}) columns = nameList()
    ]
    query = queryStatement(source)
    { return new SqlStatement.Insert(table, columns, byName, overwrite, query); }
}

SqlStatement show(Tokens source) :
{
    SqlStatement.Listing listing; List<String> within = Collections.<String>emptyList();
    Target table; SqlStatement.Query query;
}
{
    indexesOn() table = target()
    { return new SqlStatement.Inspect(SqlStatement.Aspect.INDEXES, table, Long.MAX_VALUE); }
|   ${w("CACHE")} { return new SqlStatement.ShowCache(); }
|   (
        [ <ALL> ] ( ${w("TABLES")} | ${w("VIEWS")} ) { listing = SqlStatement.Listing.TABLES; }
    |   ( ${w("DATABASES")} | ${w("SCHEMAS")} ) { listing = SqlStatement.Listing.DATABASES; }
    |   ${w("FUNCTIONS")} { listing = SqlStatement.Listing.FUNCTIONS; }
    |   ${w("SETTINGS")} { listing = SqlStatement.Listing.SETTINGS; }
    )
    [ ( <FROM> | <IN> ) within = dottedName() ] { return new SqlStatement.Show(listing, within); }
|   [ ${w("COLUMNS FROM")} | ${w("COLUMNS IN")} ] query = queryOrTable(source)
    { return new SqlStatement.Describe(query, null, Collections.<String>emptyList()); }
}

SqlStatement describe(Tokens source) :
{ Token aspect; Target table; long limit = Long.MAX_VALUE; SqlStatement.Query query; String path; List<String> names; }
{
    LOOKAHEAD({isAspect(getToken(1))}) aspect = <IDENTIFIER> table = target() [ <LIMIT> limit = size() ]
    {
        return new SqlStatement.Inspect(
            SqlStatement.Aspect.valueOf(aspect.image.toUpperCase(Locale.ROOT)), table, limit);
    }
|   LOOKAHEAD({getToken(1).kind == QUOTED_STRING && getToken(2).kind == DOT}) path = text()
    { query = source.query(token, token, selectAll(form(Form.TABLE, string(path)))); }
    <DOT> names = columnPath() { return new SqlStatement.Describe(query, path, names); }
|   { names = dottedNameAt(getToken(1)); }
    query = queryOrTable(source) { return new SqlStatement.Describe(query, null, names); }
}

SqlStatement optimize(Tokens source) :
{
    Target table; Token first; String where = null; boolean hilbert = false;
    List<List<String>> columns = new ArrayList<List<String>>();
}
{
    table = target()
    [ <WHERE> { first = getToken(1); } expr() { where = source.between(first, token); } ]
    [
        ( ${w("ZORDER BY")} | ${w("CLUSTER BY")} { hilbert = true; } )
        ( <LPAREN> columnPaths(columns) <RPAREN> | columnPaths(columns) )
    ]
    { return new SqlStatement.Optimize(table, where, columns, hilbert); }
}

void columnPaths(List<List<String>> paths) : { List<String> path; }
{
    path = columnPath() { paths.add(path); } ( <COMMA> path = columnPath() { paths.add(path); } )*
}

/** A column, and the fields or keys below it. */
List<String> columnPath() : { List<String> path = new ArrayList<String>(); String name; }
{
    name = name() { path.add(name); }
    ( ( ( <DOT> | <COLON> ) name = name() | <LBRACKET> name = text() <RBRACKET> ) { path.add(name); } )*
    { return path; }
}

SqlStatement attach() : { String address; String name; Map<String, List<String>> optionMap; }
{
    [ ${w("DATABASE")} ] address = text() <AS> name = name() optionMap = optionList()
    { return new SqlStatement.Attach(address, name, optionMap); }
}
